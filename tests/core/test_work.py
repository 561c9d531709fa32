from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from phylo_core import CancelledError, Work
from phylo_core.work import IN_FLIGHT, Stage

STAGE = Stage("Counting", 0.2, 0.6)
MANY = range(3 * IN_FLIGHT)


@pytest.fixture(params=["in the caller", "in threads"])
def executor(request):
    with ThreadPoolExecutor(2) as pool:
        yield pool if request.param == "in threads" else None


@pytest.mark.parametrize("items", [[], MANY])
def test_every_item_gives_a_result(executor, items):
    assert Work(executor).map(STAGE, str, iter(items)) == [str(item) for item in items]


def test_results_keep_their_order_when_tasks_finish_in_another():
    heard, second_heard = [], Event()

    def hear(progress):
        heard.append(progress.result)
        if progress.result == "second":
            second_heard.set()

    def task(item):
        assert item == "second" or second_heard.wait(30)
        return item

    with ThreadPoolExecutor(2) as pool:
        assert Work(pool, hear).map(STAGE, task, ["first", "second"]) == ["first", "second"]
    assert heard == [None, "second", "first"]


def test_progress_runs_through_the_stage(executor):
    heard = []
    Work(executor, heard.append).map(STAGE, str, range(2))
    assert [(progress.done, progress.total) for progress in heard] == [(0, 2), (1, 2), (2, 2)]
    assert [progress.fraction for progress in heard] == pytest.approx([0.2, 0.4, 0.6])


def test_no_task_starts_after_a_cancel(executor):
    work, started = Work(executor), []

    def task(item):
        started.append(item)
        work.cancel.set()

    with pytest.raises(CancelledError):
        work.map(STAGE, task, MANY)
    assert len(started) <= 2


def test_a_cancel_during_the_last_task_is_not_lost(executor):
    work = Work(executor)
    with pytest.raises(CancelledError):
        work.map(STAGE, lambda _: work.cancel.set(), [0])


def test_an_error_reaches_the_caller(executor):
    with pytest.raises(ZeroDivisionError):
        Work(executor).map(STAGE, lambda item: 1 / item, MANY)
