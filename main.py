"""Run reviewapp from a checkout: `python main.py`, with the same arguments as the `reviewapp` command.

On a Python that does not have reviewapp installed, it sets up .venv and runs there.
"""

import runpy
import sys
from importlib.metadata import distributions
from pathlib import Path

if __name__ == "__main__":
    if any(distributions(name="reviewapp")):
        from reviewapp.cli.app import main

        main()
    else:
        sys.argv.insert(1, "start")
        runpy.run_path(str(Path(__file__).parent / "packaging" / "tasks.py"), run_name="__main__")
