"""The desktop bundle for Linux, Windows and macOS. Build it on each with `python packaging/tasks.py bundle`."""

import shutil
import sys
from importlib.metadata import version
from pathlib import Path

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.building.osx import BUNDLE
from PyInstaller.config import CONF
from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

HERE = Path(CONF["specpath"])
ROOT = HERE.parent
ICON = ROOT / "resources" / "icons" / "reviewapp.svg"


def icon_as(suffix, size):
    reader = QImageReader(str(ICON))
    reader.setScaledSize(QSize(size, size))
    path = str(Path(CONF["workpath"]) / f"reviewapp{suffix}")
    if not reader.read().save(path):
        raise SystemExit(f"Qt could not write {path}")
    return path


analysis = Analysis(
    [str(HERE / "frozen_main.py")],
    pathex=[str(ROOT)],
    # Pages are imported by name, chardet's compiled modules import each other unseen, and so do pyreadstat's.
    hiddenimports=[name for package in ("reviewapp", "chardet", "pyreadstat") for name in collect_submodules(package)],
    datas=[
        (str(ROOT / "resources"), "reviewapp/resources"),
        (str(ROOT / "docs"), "reviewapp/docs"),
        (str(ROOT / "reviewapp" / "store" / "schema"), "reviewapp/store/schema"),
        *(file for package in ("anyascii", "chardet", "docx", "nicknames") for file in collect_data_files(package)),
        *copy_metadata("reviewapp", recursive=True),  # the versions that the report lists, and the licences
    ],
    # readline is under the GPL. The rest would come along only because the build environment has them.
    excludes=["readline", "tkinter", "torch", "transformers", "pytest", "hypothesis", "mypy", "setuptools"],
    # numba can cache a compiled kernel only if its source is a file.
    module_collection_mode={"reviewapp.similarity": "py"},
)
archive = PYZ(analysis.pure)


def executable(name, **options):
    return EXE(archive, analysis.scripts, name=name, exclude_binaries=True, **options)


def folder(*executables):
    return COLLECT(*executables, analysis.binaries, analysis.datas, name="reviewapp")


if sys.platform == "win32":
    icon = icon_as(".ico", 256)
    bundle = folder(executable("reviewapp", icon=icon), executable("reviewapp-window", icon=icon, console=False))
    shutil.copy(HERE / "windows" / "install.cmd", bundle.name)
elif sys.platform == "darwin":
    project_type = {"CFBundleTypeName": "reviewapp project", "CFBundleTypeExtensions": ["review"]}
    BUNDLE(
        folder(executable("reviewapp", console=False, argv_emulation=True)),
        name="reviewapp.app",
        icon=icon_as(".icns", 512),
        version=version("reviewapp"),
        info_plist={"CFBundleDocumentTypes": [project_type | {"CFBundleTypeRole": "Editor"}]},
    )
else:
    bundle = folder(executable("reviewapp"))
    shutil.copy(HERE / "linux" / "install.sh", bundle.name)
    desktop = Path(bundle.name) / "desktop"
    shutil.copytree(HERE / "linux", desktop, ignore=shutil.ignore_patterns("install.sh"))
    shutil.copy(ICON, desktop)
