"""Writing a file so that it appears whole or not at all, and a crash leaves no values lying about."""

import os
import platform
import secrets
import shutil
import stat
import tempfile
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

lazy import psutil

from reviewapp.errors import InputError, ReviewAppError

_DRAFT = ".reviewapp-draft-"
_LONGEST_WRITE_SECONDS = 24 * 60 * 60


@contextmanager
def atomic_file(
    path: Path, refusal: type[ReviewAppError] = InputError, when_whole: Callable[[], None] = lambda: None
) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once the block ends well. Raises `refusal` if the disk refuses.

    `when_whole` is called just before it does.
    """
    try:
        if path.is_dir():
            raise refusal(f"Cannot write {path}. It is a folder.")
        with draft_folder(path) as folder:
            draft = folder / "draft"
            with _named_when_done(draft) as file:
                yield file
            when_whole()
            with suppress(OSError):  # there is no earlier file, or the disk keeps no permissions
                draft.chmod(stat.S_IMODE(path.stat().st_mode))
            draft.replace(path)
    except FileNotFoundError:
        raise refusal(f"Cannot write {path}. There is no such folder.") from None
    except PermissionError:
        raise refusal(f"Cannot write {path}. It is open in another program, or its folder is read-only.") from None
    except OSError as error:
        raise refusal(f"Cannot write {path}. {error.strerror or error}.") from None


@contextmanager
def draft_folder(path: Path) -> Iterator[Path]:
    """A private folder beside `path`. If this program is killed, `remove_abandoned_drafts` will know it."""
    remove_abandoned_drafts(path.parent)
    folder = path.parent / f"{_own_prefix()}{os.getpid()}-{secrets.token_hex(4)}"
    # On Windows, files would keep a private folder's permissions after they are moved out of it.
    folder.mkdir(0o777 if os.name == "nt" else 0o700)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def remove_abandoned_drafts(folder: Path) -> None:
    """Those of this computer's dead processes. On a share, another computer's may be in use until they are old."""
    with suppress(OSError):
        for draft in folder.glob(f"{_DRAFT}*"):
            writer = draft.name.removeprefix(_own_prefix()).partition("-")[0]
            is_old = time.time() - draft.stat().st_mtime > _LONGEST_WRITE_SECONDS
            if is_old or (writer.isdecimal() and not _is_running(int(writer))):
                shutil.rmtree(draft, ignore_errors=True)


def _own_prefix() -> str:
    return f"{_DRAFT}{zlib.crc32(os.fsencode(platform.node())):08x}-"


def _is_running(process: int) -> bool:
    if process == os.getpid():
        return True
    return psutil.pid_exists(process)


@contextmanager
def _named_when_done(path: Path) -> Iterator[BinaryIO]:
    """The system deletes the file if this program is killed. Linux can then name it; elsewhere it is copied."""
    nameless = _open_linkable(path.parent)
    with tempfile.TemporaryFile(dir=path.parent) if nameless is None else os.fdopen(nameless, "wb") as file:
        yield file
        if nameless is None:
            file.seek(0)
            with path.open("xb") as named:
                shutil.copyfileobj(file, named, 1 << 20)
                _write_through(named)
        else:
            _write_through(file)
            # Only when given a directory descriptor (which an absolute path ignores) does Python follow the link.
            os.link(f"/proc/self/fd/{nameless}", path, src_dir_fd=nameless)


def _open_linkable(folder: Path) -> int | None:
    if hasattr(os, "O_TMPFILE") and Path("/proc/self/fd").is_dir():
        with suppress(OSError):
            return os.open(folder, os.O_TMPFILE | os.O_WRONLY, 0o666)
    return None


def _write_through(file: BinaryIO) -> None:
    file.flush()
    os.fsync(file.fileno())
