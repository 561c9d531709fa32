"""`phylo analyze`, with or without a case."""

import os
from argparse import Namespace
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import phylo_core
from phylo_core import EXPORTS, Analysis, Contents, Details, PhyloError, Settings, Work
from phylo_core.cli.cases import updated
from phylo_core.cli.progress import terminal_work
from phylo_core.images.files import find_files
from phylo_core.report import output, phrases, text

if TYPE_CHECKING:
    from phylo_core.case.case import Case

OPTIONS = ("method", "gamma", "noise", "rounds", "trees", "fused")


def analyze(args: Namespace) -> str:
    targets = _targets(args)
    contents = Contents(**dict.fromkeys(args.omit, False))
    if args.case and args.paths and not os.path.lexists(args.case):
        settings(args)  # these two refuse a mistake before it leaves an empty case behind
        find_files(args.paths)
    opened = phylo_core.Case(args.case, create=bool(args.paths)) if args.case else nullcontext()
    with opened as case, terminal_work(args.jobs, args.scheduler) as work:
        details = updated(case.details if case else Details(), args)
        if case and details != case.details:
            case.set_details(details)
        analysis, remarks = (
            _of_case(case, args, work)
            if case
            else (phylo_core.analyze(args.paths, settings(args), work), [])
        )
        here = replace(work, executor=None) if args.scheduler else work
        for kind, path in targets.items():
            phylo_core.export(
                analysis, path, kind, here, case=case, contents=contents, details=details
            )
    return "\n".join([*remarks, text.analysis_text(analysis)])


def settings(args: Namespace, saved: Settings | None = None) -> Settings:
    """Any option starts from the defaults of the saved method, so that each can be unset again."""
    given = {name: value for name in OPTIONS if (value := getattr(args, name)) is not None}
    if saved and not given:
        return saved
    return replace(Settings(method=saved.method) if saved else Settings(), **given)


def _of_case(case: "Case", args: Namespace, work: Work) -> tuple[Analysis, list[str]]:
    wanted = settings(args, case.settings)
    resumable = case.unfinished and all(map(os.path.lexists, case.sources))
    if args.paths or wanted != case.settings or resumable or case.result is None:
        return case.run(args.paths, wanted, work), []
    remarks = [f"This is the result saved at {phrases.moment(case.result.finished)}."]
    if case.unfinished:
        remarks.append("A later run is unfinished, and some of its evidence is offline.")
    return case.result, remarks


def _targets(args: Namespace) -> dict[str, Path]:
    options: dict[str, str] = {}
    for option in (*EXPORTS, "case"):
        if path := getattr(args, option):
            if (other := options.setdefault(os.path.realpath(path), option)) != option:
                raise PhyloError(f"--{other} and --{option} cannot both be written to {path}")
            if option != "case":
                output.check_target(path, args.paths)
    return {kind: getattr(args, kind) for kind in options.values() if kind != "case"}
