"""What goes into the bundle. build.py runs this, with PyInstaller's names already defined."""

import re
import sys
from pathlib import Path

from PyInstaller import isolated
from PyInstaller.depend.bindepend import binary_dependency_analysis
from PyInstaller.utils.hooks import collect_data_files, collect_submodules

sys.path.insert(0, SPECPATH)
import licences

# Optional imports of the libraries, and all that only training or a cluster needs.
UNUSED_MODULES = """
    _cffi_backend cffi cloudpickle coverage dask distributed hypothesis jinja2 mypy psutil
    pydoc_data pygments pytest pyvips readline scipy setuptools ssl tkinter yaml
    phylo_core.training PySide6.QtDBus PySide6.QtNetwork PySide6.QtTest PySide6.QtUiTools
""".split()
UNUSED_FILES = re.compile(
    r"""cv2/data/ | numba/np/ufunc/(tbb|omp)pool | libQt6(Egl|Network)
    | PySide6/(Qt/)?translations/ | plugins/(egldevice|generic|networkinformation|tls)
    | platforms/(lib)?q(egl|linuxfb|minimal|vk|vnc) | platformthemes/libqgtk
    | libmvec  # part of the C library, and so must be the user's own
    """,
    re.VERBOSE,
)


def used(entries):
    return [entry for entry in entries if not UNUSED_FILES.search(Path(entry[0]).as_posix())]


def linked(binaries):
    """Without the system's libraries that only unused files needed, such as all of GTK."""
    own = [entry for entry in binaries if not licences.is_system_library(Path(entry[1]))]
    needed = {
        name for name, _, _ in binary_dependency_analysis(own, symlink_suppression_patterns=[])
    }
    return [entry for entry in binaries if entry[0] in needed or "libpython" in entry[0]]


@isolated.decorate
def import_without(modules, unused):
    """A library that does need an unused module fails here, and not on the user's machine."""
    import importlib
    import sys

    sys.modules.update(dict.fromkeys(unused))
    for module in modules:
        importlib.import_module(module)


modules = collect_submodules("phylo_core", lambda name: "training" not in name)
modules += collect_submodules("phylo_gui")
import_without(modules, UNUSED_MODULES)
found = Analysis(
    ["main.py"],
    pathex=[SPECPATH],
    hiddenimports=["bundled_kernels", *modules],
    datas=collect_data_files("phylo_resources") + collect_data_files("phylo_gui"),
    excludes=UNUSED_MODULES,
    # A case records a hash of the core's source, and numba keeps its kernels beside it.
    module_collection_mode={"phylo_core": "py"},
)
binaries = linked(used(found.binaries))
program = EXE(
    PYZ(found.pure),
    found.scripts,
    name="phylo",
    exclude_binaries=True,
    icon=None if sys.platform == "linux" else str(Path(workpath).parent / "phylo.png"),
)
bundle = COLLECT(program, binaries, used(found.datas), name="phylo")
sources = {Path(source) for _, source, _ in [*found.pure, *binaries] if source}
licences.collect(sources, Path(bundle.name, "licences"))
