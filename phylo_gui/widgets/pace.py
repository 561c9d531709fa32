"""How long a run has left, and how to say it."""

from dataclasses import dataclass

from phylo_core import Progress
from phylo_core.work import Stage

SETTLING_SECONDS = 1.0


@dataclass
class Pace:
    """Only the current stage's speed counts, so one-time compiling cannot skew the estimate."""

    stage: Stage | None = None
    since: float = 0.0

    def seconds_left(self, progress: Progress, now: float) -> float | None:
        if progress.stage != self.stage or not progress.done:
            self.stage, self.since = progress.stage, now
        covered, elapsed = progress.fraction - progress.stage.start, now - self.since
        if covered <= 0 or progress.done < 2 or elapsed < SETTLING_SECONDS:
            return None
        return elapsed / covered * (1 - progress.fraction)


def time_left(seconds: float | None) -> str:
    if seconds is None:
        return ""
    if seconds < 5:
        return "A few seconds left"
    if seconds < 90:
        return f"About {5 * round(seconds / 5)} seconds left"
    if seconds < 90 * 60:
        return f"About {round(seconds / 60)} minutes left"
    return f"About {seconds / 3600:.1f} hours left"
