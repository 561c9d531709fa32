"""Counts, figures, times and names, written the same way in every report and in the window."""

from datetime import UTC, datetime

from phylo_core.analysis import Analysis
from phylo_core.images.files import File, printable


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def percent(probability: float) -> str:
    """A confidence as it is shown. It is rounded down, and never claims certainty."""
    return f"{min(int(probability * 100), 99)}%"


def tally(analysis: Analysis) -> str:
    """Such as "12 files found: 10 analysed, 1 identical, 1 skipped"."""
    distinct, read, skipped = len(analysis.images), len(analysis.files), len(analysis.skipped)
    return (
        f"{counted(read + skipped, 'file')} found: {distinct:,} analysed, "
        f"{read - distinct:,} identical, {skipped:,} skipped"
    )


def moment(time: datetime) -> str:
    return f"{time.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC"


def short_name(file: File) -> str:
    return printable(file.name.rpartition("/")[2])


def chance(probability: float) -> str:
    return "<1%" if probability < 0.01 else percent(probability)


def cost_text(cost: float) -> str:
    return (f"{cost:,.0f}" if abs(cost) >= 100 else f"{cost:.3g}").replace("-", "−")
