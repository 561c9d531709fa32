from threading import Event, get_ident

from phylo_core import Progress
from phylo_core.work import Stage
from phylo_gui.widgets.pace import Pace, time_left
from phylo_gui.workers import PoolExecutor, Runner


def test_a_late_result_is_dropped(window, qtbot):
    runner, results, started = window.session.new_runner(), [], Event()
    runner.finished.connect(results.append)

    def stubborn(work):
        started.set()
        work.cancel.wait()
        return "old"

    runner.start(stubborn)
    started.wait()
    with qtbot.waitSignal(runner.finished):
        runner.start(lambda _: "new")
    assert results == ["new"]


def test_a_job_does_not_starve_a_pool_of_one_thread(window, qtbot):
    runner = Runner(window.session, executor := PoolExecutor(1))
    with qtbot.waitSignal(runner.finished) as finished:
        runner.start(lambda work: work.map(Stage("Counting"), lambda _: get_ident(), range(500)))
    executor.shutdown()
    assert len(finished.args[0]) == 500 and get_ident() not in finished.args[0]


def test_time_left_ignores_a_slow_earlier_stage():
    pace, compiling, comparing = Pace(), Stage("Compiling", 0, 0.2), Stage("Comparing", 0.2, 1)
    assert pace.seconds_left(Progress(compiling, 0, 1), now=0) is None
    assert pace.seconds_left(Progress(comparing, 0, 100), now=500) is None
    left = pace.seconds_left(Progress(comparing, 25, 100), now=510)
    assert time_left(left) == "About 30 seconds left"
