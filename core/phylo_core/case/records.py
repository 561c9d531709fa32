"""What the analyst adds to a case, and its log. Images are named by SHA-256."""

from dataclasses import dataclass
from datetime import datetime

KINDS = ("confirm", "reject", "reverse", "root", "exclude")
ON_EDGES = KINDS[:3]
RUN_STARTED = "Run started"
RUN_ENDS = ("Run finished", "Run cancelled", "Run failed")


@dataclass(frozen=True, kw_only=True)
class Details:
    """What the report says about the case itself."""

    title: str = ""
    reference: str = ""
    examiner: str = ""
    organisation: str = ""
    description: str = ""


@dataclass(frozen=True, kw_only=True)
class Note:
    """The analyst's words on one file, and where and when it was seen."""

    text: str = ""
    url: str = ""
    account: str = ""
    seen: str = ""


@dataclass(frozen=True)
class Override:
    """One of `KINDS`. Those `ON_EDGES` act on the edge from `parent` to `image`."""

    number: int
    kind: str
    image: str
    parent: str | None
    reason: str
    time: datetime


@dataclass(frozen=True)
class Entry:
    """A line of the log. Only `detail` can hold names and paths."""

    time: datetime
    action: str
    detail: str
