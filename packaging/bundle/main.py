"""The bundle's entry point. Most x86 processors can run the kernels that come compiled with it."""

import os
import sys

from llvmlite.binding import get_host_cpu_features

from phylo_gui.launch import main

if all(map(get_host_cpu_features().get, ("avx2", "bmi2", "fma"))):
    os.environ.update(
        NUMBA_CPU_NAME="x86-64-v3",
        NUMBA_CPU_FEATURES="",
        NUMBA_CACHE_LOCATOR_CLASSES="bundled_kernels.Locator",
    )
sys.exit(main())
