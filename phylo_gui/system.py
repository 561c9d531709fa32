"""What the window needs from the system, checked before Qt can abort for want of it."""

import ctypes
import os
import sys

from phylo_core import PhyloError

# Each library's file, and its package on Debian and Ubuntu.
ALWAYS = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libxkbcommon.so.0": "libxkbcommon0",
}
X11 = {
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
}
WITHOUT_A_WINDOW = "`phylo analyze FOLDER --pdf report.pdf` works without a window."


def check_system() -> None:
    """Raise `PhyloError` if there is no display, or a library that Qt links is missing."""
    if sys.platform != "linux":
        return
    platform = os.environ.get("QT_QPA_PLATFORM") or _default_platform()
    needed = ALWAYS | X11 if platform.startswith("xcb") else ALWAYS
    if missing := [library for library in needed if not _loads(library)]:
        raise PhyloError(
            f"The window needs system libraries that are missing: {', '.join(missing)}. On Debian "
            f"or Ubuntu, run: sudo apt install {' '.join(needed[name] for name in missing)}"
        )


def unreachable_display() -> str:
    """Why Qt gave up although `check_system` passed."""
    names = ("QT_QPA_PLATFORM", "WAYLAND_DISPLAY", "DISPLAY")
    tried = ", ".join(f"{name}={os.environ[name]}" for name in names if os.environ.get(name))
    return f"Cannot open the display ({tried or 'the default one'}). {WITHOUT_A_WINDOW}"


def _default_platform() -> str:
    if os.environ.get("WAYLAND_DISPLAY"):
        return "wayland"
    if os.environ.get("DISPLAY"):
        return "xcb"
    raise PhyloError(
        f"There is no display: neither DISPLAY nor WAYLAND_DISPLAY is set. {WITHOUT_A_WINDOW}"
    )


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True
