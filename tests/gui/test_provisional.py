"""Finished families are shown while the run goes on."""

import threading
from dataclasses import replace

import pytest

from phylo_core import Analysis, Progress, Settings, analyze
from phylo_core.work import Stage
from phylo_gui.state import gathering
from phylo_gui.state.session import Phase


@pytest.fixture
def release(user, photos, monkeypatch):
    """The run is held after its first family, until this event is set."""
    event = threading.Event()

    def slow(paths, settings, work):
        def report(progress):
            work.progress(progress)
            while isinstance(progress.result, Analysis) and not event.wait(0.005):
                work.check()

        return analyze(paths, settings, replace(work, progress=report))

    monkeypatch.setattr("phylo_core.case.case.analyze", slow)
    user.session.configure(Settings())
    user.drop(photos)
    user.wait_for(lambda: user.session.provisional)
    user.qtbot.wait(1)
    return event


def test_a_finished_family_can_be_looked_at_but_not_decided_on(user, window, release):
    assert user.session.outlook.provisional and window.results.banner.isVisible()
    assert window.results.banner.words.text().startswith("Provisional")
    assert "Still being analysed · 2 files" in user.listed()
    user.click_image("half.jpg")
    do = window.commands
    assert not any(each.isEnabled() for each in (do.report, do.export, *do.overrides.actions()))
    assert "Make\xa0parent" not in user.inspector
    user.press("Matrix")
    user.wait_for(lambda: window.results.matrix.plot)
    assert len(window.results.matrix.plot.heat.order) == 3
    release.set()
    user.wait_for(lambda: (heat := window.results.matrix.plot.heat) and len(heat.order) == 4)
    assert window.results.view is window.results.matrix


def test_the_selection_camera_and_notes_outlast_the_final_result(user, window, release):
    user.press("E-AOB")
    user.click_image("half.jpg")
    user.press("Zoom in")
    window.inspector.notes.text.setPlainText("Seen early")
    scale = user.canvas().scale
    release.set()
    user.wait()
    assert (user.selected, user.session.algorithm) == ("half.jpg", "eaob")
    assert user.canvas().scale == scale and user.canvas().shows(user.node("half.jpg"))
    assert [note.text for note in user.session.case.notes.values()] == ["Seen early"]
    assert window.commands.report.isEnabled() and not window.results.banner.isVisible()


def test_cancelling_withdraws_the_provisional_result(user, window, release):
    user.press("Cancel")
    assert user.session.phase is Phase.CANCELLED and not window.results.isVisible()


def test_families_that_finish_during_a_pause_are_sent_together(photos, monkeypatch):
    family = analyze(photos)
    now, sent = [1.0], []
    monkeypatch.setattr(gathering, "monotonic", lambda: now[0])
    gather = gathering.Gatherer(lambda progress: sent.append(progress.result))
    for now[0], part in ((1, family), (1, family), (1, family), (9, None), (99, None)):
        gather(Progress(Stage(""), 1, 2, part))
    assert [len(it.outlook.names) for it in sent if isinstance(it, gathering.Provisional)] == [
        4,
        12,
    ]
