"""Gathering the licence of everything that went into a bundle."""

import re
import shutil
import subprocess
import sys
import sysconfig
from importlib.metadata import distributions
from pathlib import Path

import phylo_resources

NOTICE = re.compile("licen[cs]e|copying|notice|credits", re.IGNORECASE)


def collect(sources: set[Path], target: Path) -> None:
    """`sources` are the files that were bundled, where they were found."""
    _copy([Path(sysconfig.get_path("stdlib"), "LICENSE.txt")], target / "Python")
    resources = [path for path in phylo_resources.ROOT.rglob("*") if NOTICE.search(path.name)]
    _copy(resources, target / "fonts-and-photos")
    _of_wheels(sources, target)
    if sys.platform == "linux":
        _of_debian(sources, target / "system")


def is_system_library(path: Path) -> bool:
    return path.match("lib*.so*") and path.resolve().is_relative_to("/usr/lib")


def _of_wheels(sources: set[Path], target: Path) -> None:
    """The metadata is kept too, since it is all that some wheels say of their licence."""
    for wheel in distributions():
        files = {Path(file.locate()): str(file) for file in wheel.files or ()}
        if sources & files.keys() or wheel.name == "pyinstaller":
            for path, name in files.items():
                if name.endswith("-info/METADATA") or NOTICE.search(name):
                    _copy([path], target / wheel.name / Path(name).parent)


def _of_debian(sources: set[Path], target: Path) -> None:
    """The common licences include the GPL and LGPL, which Qt's and pillow-heif's wheels lack."""
    system = filter(is_system_library, sources)
    search = ["dpkg-query", "--search", *(f"*/{path.resolve().name}" for path in system)]
    for package in re.findall(r"^([^: ]+):", subprocess.check_output(search, text=True), re.M):
        _copy([Path("/usr/share/doc", package, "copyright")], target / package)
    shutil.copytree("/usr/share/common-licenses", target / "common-licenses")


def _copy(files: list[Path], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for file in files:
        shutil.copy(file, folder)
