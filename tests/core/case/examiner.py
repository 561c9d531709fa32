"""An examiner's day on a case: stopped, killed, overruled, exported, tampered with and repeated."""

import os
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from phylo_core import ROOT, CancelledError, Case, Work, analyze, export
from phylo_core.work import cores


def walk_through(folder, scratch):
    """Yield each step's name once it has been checked. `folder` is only read."""
    path, evidence = (
        scratch / "case.phylo",
        shutil.copytree(folder, scratch / "evidence", copy_function=shutil.copyfile),
    )
    with ThreadPoolExecutor(cores()) as pool:
        work = Work(pool, lambda progress: progress.fraction >= 0.4 and cancel())
        asked = []

        def cancel():
            asked.append(time.perf_counter())
            work.cancel.set()

        with Case(path, create=True) as case:
            with suppress(CancelledError):
                case.run(evidence, work=work)
            assert case.unfinished and case.log[-1].action == "Run cancelled"
        yield f"Cancelled at 40%, and stopped {time.perf_counter() - asked[0]:.2f} s later"

        assert subprocess.run([sys.executable, __file__, path]).returncode == -signal.SIGKILL
        yield "Resumed, and killed at 70%"

        with Case(path) as case:
            assert case.unfinished and case.result is None
            result = case.run(work=Work(pool))
            yield f"Reopened, and finished {len(result.files):,} files"

            forest = result.forests["fusion"]
            child = int((forest != ROOT).argmax())
            reviewed = case.override("reject", child, int(forest[child]), reason="Posted earlier")
            assert reviewed.moved[child] == forest[child]
            yield "Rejected an edge"

            export(reviewed, scratch / "report.pdf", "pdf", Work(pool), case=case)
            yield "Exported the report"

            victim = result.images[child]
            sound = victim.path.read_bytes()
            victim.path.write_bytes(sound[:-1] + bytes([sound[-1] ^ 1]))
            found = case.verify(Work(pool))
            assert ([file.name for file in found.changed], found.missing) == ([victim.name], [])
            victim.path.write_bytes(sound)
            yield "Verified, with the one changed file named"

        (renamed := scratch / "renamed").mkdir()
        for number, file in enumerate(reversed(result.files)):
            file.path.rename(renamed / str(number))
        assert edges(analyze(renamed, work=Work(pool))) == edges(result)
        yield "Ran afresh under other names, to the same edges"


def edges(analysis):
    hashes = [*(image.sha256 for image in analysis.images), None]
    return {(hashes[p], hashes[c]) for c, p in enumerate(analysis.forests["fusion"])}


def _kill_late(progress):
    if progress.fraction >= 0.7:
        os.kill(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    Case(Path(sys.argv[1])).run(work=Work(ThreadPoolExecutor(cores()), _kill_late))
