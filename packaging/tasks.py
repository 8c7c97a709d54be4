"""Set up a checkout and work in it, with nothing but Python: `python packaging/tasks.py TASK [ARGUMENTS]`.

Every task first makes .venv, and on Linux installs the system libraries that Qt lacks. Both are skipped once done.
"""

import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
BUILD = ROOT / "build"


def start(*arguments: str) -> None:
    """Run the reviewapp command with these arguments."""
    run(prepare(), ROOT / "main.py", *arguments, folder=Path.cwd())


def test(*arguments: str) -> None:
    """Run the tests, which need no display. Arguments go to pytest."""
    python = prepare("dev")
    # A thread each, or the test processes' numerical libraries fight over the cores.
    in_parallel = "--numprocesses=auto", "--maxprocesses=4", "--dist=loadfile"
    run(python, "-m", "pytest", *in_parallel, *arguments, OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")


def lint() -> None:
    """Check style, formatting, types and the direction of imports."""
    python = prepare("dev")
    run(python, "-m", "ruff", "check")
    run(python, "-m", "ruff", "format", "--check")
    run(python, "-m", "mypy")
    run(python.with_name("lint-imports"))


def bundle() -> None:
    """Build the desktop bundle for this system in dist/, and try it."""
    python = prepare("dev", "release")
    run(python, "-m", "PyInstaller", "--noconfirm", ROOT / "packaging" / "reviewapp.spec")
    try_installed(python, ROOT / "dist" / "reviewapp" / "reviewapp")


def wheel(*pythons: str) -> None:
    """Build the wheel in dist/. Install it, and this repository by its git URL, on each Python given, and try them."""
    python = prepare("dev", "release")
    uv = python.with_name("uv")
    run(uv, "build", "--wheel")
    built = max((ROOT / "dist").glob("*.whl"), key=os.path.getmtime)
    target = python_in(BUILD / "installed")
    for base in pythons or (sys.executable,):
        for source in (built, f"git+{ROOT.as_uri()}"):
            run(uv, "venv", "--clear", "--python", base, BUILD / "installed")
            run(uv, "pip", "install", "--quiet", "--python", target, source)
            try_installed(python, target.with_name("reviewapp"))


def try_installed(python: Path, command: Path) -> None:
    run(python, "-m", "pytest", "tests/test_installed.py", REVIEWAPP_COMMAND=str(command))


def prepare(*extras: str) -> Path:
    """The Python of .venv, with the checkout and these extras of it installed."""
    python = python_in(ENVIRONMENT)
    if extras or not python.exists():  # someone who only runs commands is asked for a password once at most
        install_qt_libraries()
    made_by = ENVIRONMENT / f"made-by-{sys.implementation.cache_tag}"
    if not (python.exists() and made_by.exists()):
        if importlib.util.find_spec("ensurepip") is None and shutil.which("apt-get"):  # Debian ships it apart
            install_system_packages("apt-get", [f"python3.{sys.version_info.minor}-venv"])
        run(sys.executable, "-m", "venv", "--clear", ENVIRONMENT)
        made_by.touch()
    wanted = hashlib.sha256(bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()[:16]
    stamps = [ENVIRONMENT / f"installed-{part}-{wanted}" for part in ("reviewapp", *extras)]
    if not all(stamp.exists() for stamp in stamps):
        print(f"Installing into {ENVIRONMENT}. This takes a minute or two, once.", file=sys.stderr)
        target = f".[{','.join(extras)}]" if extras else "."
        run(python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable", target)
        for stamp in stamps:
            stamp.touch()
    return python


def install_qt_libraries() -> None:
    sys.path.insert(0, str(ROOT))
    from reviewapp.cli.qt_libraries import INSTALLERS, missing_packages

    installer = next(filter(shutil.which, INSTALLERS), None)
    if installer and (packages := missing_packages(installer)):
        install_system_packages(installer, packages)


def install_system_packages(installer: str, packages: list[str]) -> None:
    """A failure is not the end: all but the window works without Qt, and the window says what it lacks."""
    print(f"Installing system packages: {' '.join(packages)}", file=sys.stderr)
    as_root = ["sudo"] if os.geteuid() and shutil.which("sudo") else []
    command = [*as_root, "env", "DEBIAN_FRONTEND=noninteractive", installer]
    if installer == "apt-get":
        subprocess.run([*command, "update", "-q"], stdout=sys.stderr)
    if subprocess.run([*command, "install", "-q", "-y", *packages], stdout=sys.stderr).returncode:
        print(f"That failed. Ask an administrator to run: {installer} install {' '.join(packages)}", file=sys.stderr)


def python_in(environment: Path) -> Path:
    return environment / "Scripts" / "python.exe" if os.name == "nt" else environment / "bin" / "python"


def run(*command: str | Path, folder: Path = ROOT, **variables: str) -> None:
    """If the command fails, it has said why: end with its status."""
    if status := subprocess.run(command, cwd=folder, env=os.environ | variables).returncode:
        sys.exit(status)


def main() -> None:
    if sys.version_info < (3, 15):  # noqa: UP036 - nothing has checked the version yet
        sys.exit(f"reviewapp needs Python 3.15 or newer, and {sys.executable} is {sys.version.split()[0]}.")
    tasks = {task.__name__: task for task in (start, test, lint, wheel, bundle)}
    name, *arguments = sys.argv[1:] or [""]
    if name not in tasks:
        sys.exit("\n".join([__doc__, *(f"  {name:8}{task.__doc__}" for name, task in tasks.items())]))
    try:
        tasks[name](*arguments)
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
