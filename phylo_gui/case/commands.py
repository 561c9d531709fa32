"""What the case's commands do: each asks what it must, and then tells the session."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from phylo_core import EXPORTS, Contents, Work, export, is_case
from phylo_core.case.header import SUFFIX
from phylo_core.case.records import ON_EDGES
from phylo_gui.actions import Actions
from phylo_gui.case.decision import DecisionDialog
from phylo_gui.case.records import LogDialog, SourcesDialog, VerifyDialog
from phylo_gui.case.report import ReportDialog
from phylo_gui.case.settings import SettingsDialog
from phylo_gui.state.session import Phase, Session
from phylo_gui.widgets import dialogs
from phylo_gui.widgets.exporter import Exporter

UNSAVED = "Its results, notes and decisions are lost unless you do. Your images are not touched."


class Casework(QObject):
    def __init__(self, window: QWidget, session: Session, do: Actions, exporter: Exporter) -> None:
        super().__init__(window)
        self._window, self._session, self._exporter = window, session, exporter
        self._contents, self._after_saving = Contents(), list[Callable[[], object]]()
        self._verifier = VerifyDialog(window, session, do.relocate)
        self._reader = session.new_runner()
        self._reader.finished.connect(lambda log: dialogs.pop_up(LogDialog(window, log)))
        self._reader.failed.connect(partial(session.refused.emit, "The log cannot be read"))
        session.saver.finished.connect(self._saved)
        do.overrides.triggered.connect(lambda action: self.decide(action.data()))
        for action, act in (
            (do.new_case, lambda: self.leave(session.clear)),
            (do.open_case, self._choose_case),
            (do.save_as, lambda: self._save()),
            (do.open_folder, lambda: self._choose_images(folder=True)),
            (do.open_files, lambda: self._choose_images(folder=False)),
            (do.report, lambda: self._export(pdf=True)),
            (do.export, lambda: self._export(pdf=False)),
            (do.settings, self._edit_settings),
            (do.sources, lambda: dialogs.pop_up(SourcesDialog(window, session))),
            (do.verify, self._verify),
            (do.relocate, self._relocate),
            (do.log, self._read_log),
            (do.undo, lambda: self.undo(None)),
        ):
            action.triggered.connect(act)

    def take(self, paths: Sequence[Path]) -> None:
        """A case is opened, and anything else is added to the present one."""
        if len(paths) == 1 and (paths[0].suffix == SUFFIX or is_case(paths[0])):
            self.open(paths[0])
        elif self._session.phase is not Phase.OPENING:
            self._session.add(paths)

    def open(self, path: Path) -> None:
        self.leave(partial(self._session.open, path))

    def leave(self, then: Callable[[], object]) -> None:
        """Go on once no work would be lost, or the user has given it up."""

        def go() -> None:
            self._exporter.runner.cancel()
            then()

        if self._session.saver.busy:
            self._after_saving = [go]
        elif self._session.unsaved:
            answers = {"Save…": lambda: self._save(go), "Discard": go}
            dialogs.ask(self._window, "Save this work as a case?", UNSAVED, answers)
        else:
            go()

    def decide(self, kind: str, parent: int | None = None) -> None:
        """Ask for the reason of an override on the selected image, by default on its drawn edge."""
        session, outlook, node = self._session, self._session.outlook, self._session.selected
        if not outlook or node is None or session.analyser.busy:
            return
        if kind in ON_EDGES and parent is None:
            parent = outlook.links[session.algorithm][node].parent
        above = "" if parent is None else outlook.names[parent]
        dialog = DecisionDialog(self._window, kind, outlook.names[node], above)
        hashes = [outlook.hashes[each] for each in (node, parent) if each is not None]
        job = partial(session.docket.override, kind, hashes)
        dialog.accepted.connect(lambda: session.amend(partial(job, dialog.reason.text())))
        dialogs.pop_up(dialog)

    def undo(self, number: int | None) -> None:
        if not self._session.analyser.busy:
            self._session.amend(partial(self._session.docket.undo, number))

    def _choose_case(self) -> None:
        dialogs.choose_file(self._window, "Open a case", "Phylo cases", SUFFIX, self.open)

    def _choose_images(self, *, folder: bool) -> None:
        title = "Add a folder of images" if folder else "Add images"
        dialogs.choose_paths(self._window, title, self.take, folder=folder)

    def _save(self, *then: Callable[[], object]) -> None:
        def save(path: Path) -> None:
            self._after_saving = list(then)
            self._session.save_as(path)

        known = self._session.case.path or next(iter(self._session.paths), Path("case"))
        dialogs.choose_target(self._window, "Save the case", f"{known.stem}{SUFFIX}", save)

    def _saved(self) -> None:
        while self._after_saving:
            self._after_saving.pop()()

    def _export(self, *, pdf: bool) -> None:
        dialog = ReportDialog(self._window, self._session.case.details, self._contents, pdf=pdf)
        dialog.accepted.connect(lambda: self._write(dialog))
        dialogs.pop_up(dialog)

    def _write(self, dialog: ReportDialog) -> None:
        session, kind, details = self._session, dialog.kind, dialog.details()
        self._contents = dialog.contents()
        if details != session.case.details:
            session.set_details(details)
        if analysis := session.analysis:
            docket, contents, forest = session.docket, self._contents, session.algorithm
            chosen = partial(export, contents=contents, details=details, algorithm=forest)

            def write(target: Path, work: Work) -> None:
                chosen(analysis, target, kind, work, case=docket.case)

            name = {"pdf": "report", "json": "result", "svg": "forest", "png": "forest"}
            title, suffix = EXPORTS[kind]
            self._exporter.ask(title, f"phylo-{name.get(kind, kind)}{suffix}", write)

    def _edit_settings(self) -> None:
        session, analysis = self._session, self._session.analysis
        images = len(analysis.images) if analysis and not session.provisional else None
        dialog = SettingsDialog(self._window, session.settings, images)
        dialog.accepted.connect(lambda: session.configure(dialog.settings()))
        dialogs.pop_up(dialog)

    def _verify(self) -> None:
        self._verifier.start(recompute=False)
        self._verifier.open()

    def _relocate(self) -> None:
        def look(folders: list[Path]) -> None:
            self._session.amend(partial(self._session.docket.relocate, folders))

        dialogs.choose_paths(self._window, "Where are the files now?", look, folder=True)

    def _read_log(self) -> None:
        docket = self._session.docket
        self._reader.start(lambda _: docket.case.log)
