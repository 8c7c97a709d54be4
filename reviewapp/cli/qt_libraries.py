"""The system libraries that Qt needs on Linux and its wheel leaves out.

Standard library only: packaging/tasks.py reads this before any dependency is installed.
"""

import ctypes
import sys

# Each library's package on Debian and Ubuntu, and on Fedora. These bring the rest, and a font, with them.
PACKAGES = {
    "libEGL.so.1": ("libegl1", "libglvnd-egl"),
    "libGL.so.1": ("libgl1", "libglvnd-glx"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2"),
    "libX11-xcb.so.1": ("libx11-xcb1", "libX11-xcb"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms"),
    "libxcb-randr.so.0": ("libxcb-randr0", "libxcb"),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb"),
    "libxcb-sync.so.1": ("libxcb-sync1", "libxcb"),
    "libxcb-xfixes.so.0": ("libxcb-xfixes0", "libxcb"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11"),
}
INSTALLERS = ("apt-get", "dnf")


def missing_packages(installer: str) -> list[str]:
    """What this one of `INSTALLERS` calls the packages whose libraries do not load."""
    if sys.platform != "linux":
        return []
    place = INSTALLERS.index(installer)
    return sorted({names[place] for library, names in PACKAGES.items() if not _loads(library)})


def advice() -> str:
    """The commands that install what is missing, one a line. Empty if nothing is."""
    missing = {installer: missing_packages(installer) for installer in INSTALLERS}
    return "\n".join(f"  sudo {installer} install {' '.join(names)}" for installer, names in missing.items() if names)


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True
