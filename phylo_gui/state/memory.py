"""What is remembered between runs. Of the user's files, it knows only cases and the library."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings

RECENT = 4


class Memory:
    def __init__(self, settings: QSettings) -> None:
        self._settings = settings

    def keep(self, key: str, value: QByteArray | str) -> None:
        self._settings.setValue(key, value)

    def text(self, key: str) -> str:
        return str(self._settings.value(key, ""))

    def layout(self, key: str) -> QByteArray:
        value = self._settings.value(key)
        return value if isinstance(value, QByteArray) else QByteArray()

    @property
    def recent(self) -> list[Path]:
        return [Path(name) for n in range(RECENT) if (name := self.text(f"recent/{n}"))]

    def remember(self, case: Path) -> None:
        if self.recent[:1] != [case]:
            for place, path in enumerate(list(dict.fromkeys([case, *self.recent]))[:RECENT]):
                self.keep(f"recent/{place}", str(path))
