"""What the bundle's executables run."""

import multiprocessing
import os
import sys
from pathlib import Path

multiprocessing.freeze_support()  # a worker starts here too, and goes no further

if sys.stdout is None:  # a Windows program without a console
    sys.stdout = sys.stderr = Path(os.devnull).open("w", encoding="utf-8")  # noqa: SIM115

if len(sys.argv) == 2 and sys.argv[1].lower().endswith(".review"):
    # A double-clicked project. Unlike with `reviewapp open`, there is no terminal: the window must say what is wrong.
    from reviewapp.gui.app import run

    sys.exit(run(Path(sys.argv[1])))

from reviewapp.cli.app import main  # noqa: E402

main()
