"""Build dist/phylo, a folder that runs without Python, and an archive of it.

    uv run --group bundle python packaging/bundle/build.py

pillow-heif's wheel is under the GPLv2, whose terms bind whoever passes the bundle on.
"""

import compileall
import platform
import shutil
import subprocess
import sys
from pathlib import Path
from py_compile import PycInvalidationMode
from tempfile import TemporaryDirectory

import PyInstaller.__main__
from PySide6.QtGui import QImageReader

from phylo_core import make_sample
from phylo_core.version import VERSION
from phylo_resources import ROOT

HERE = Path(__file__).parent
DIST = HERE.parents[1] / "dist"
BUNDLE, ICON = DIST / "phylo", ROOT / "icons" / "phylo.svg"


def freeze(scratch: Path) -> None:
    icon = QImageReader(str(ICON))
    icon.setScaledSize(icon.size() * 8)
    icon.read().save(str(scratch / "phylo.png"))
    places = ["--workpath", str(scratch), "--distpath", str(DIST)]
    PyInstaller.__main__.run([str(HERE / "phylo.spec"), "--noconfirm", "--log-level=WARN", *places])
    shutil.copy(HERE / "README.txt", BUNDLE)
    if sys.platform == "linux":
        for file in (ICON, HERE / "phylo.desktop", HERE / "add-to-menu"):
            shutil.copy(file, BUNDLE)


def precompile(scratch: Path) -> None:
    """Compile the bytecode and, by using the bundle once, its kernels."""
    compileall.compile_dir(BUNDLE, quiet=1, invalidation_mode=PycInvalidationMode.CHECKED_HASH)
    make_sample(scratch / "sample")
    for command in (
        "analyze sample --pdf report.pdf",
        "index sample --library sample.phylolib",
        "search sample --library sample.phylolib",
    ):
        subprocess.check_output([BUNDLE / "phylo", *command.split()], cwd=scratch)


def main() -> None:
    with TemporaryDirectory() as scratch:
        freeze(Path(scratch))
        precompile(Path(scratch))
    name = f"phylo-{VERSION}-{platform.system()}-{platform.machine()}".lower()
    kind = "zip" if sys.platform == "win32" else "gztar"
    print(shutil.make_archive(str(DIST / name), kind, DIST, BUNDLE.name))


if __name__ == "__main__":
    main()
