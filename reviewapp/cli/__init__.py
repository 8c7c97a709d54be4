"""The command line: parse, call the workflow, print."""

import os

# Jobs share out the cores themselves, and OpenBLAS's idle threads spin on them. It reads this once, as NumPy loads.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
