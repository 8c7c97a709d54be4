"""Writing a file so that it appears whole or not at all, and a crash leaves no values lying about."""

import os
import secrets
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from reviewapp.errors import InputError, ReviewAppError

_DRAFT = ".reviewapp-draft-"


@contextmanager
def atomic_file(path: Path, refusal: type[ReviewAppError] = InputError) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once the block ends well. Raises `refusal` if the disk refuses."""
    try:
        if path.is_dir():
            raise refusal(f"Cannot write {path}. It is a folder.")
        with draft_folder(path) as folder:
            draft = folder / "draft"
            with _named_when_done(draft) as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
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
    """A private folder beside `path`. If this program is killed, the next one to write there removes it."""
    remove_abandoned_drafts(path.parent)
    folder = path.parent / f"{_DRAFT}{os.getpid()}-{secrets.token_hex(4)}"
    # On Windows, files would keep a private folder's permissions after they are moved out of it.
    folder.mkdir(0o777 if os.name == "nt" else 0o700)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def remove_abandoned_drafts(folder: Path) -> None:
    for draft in folder.glob(f"{_DRAFT}*"):
        writer = draft.name.removeprefix(_DRAFT).partition("-")[0]
        if writer.isdecimal() and int(writer) != os.getpid() and not _is_running(int(writer)):
            shutil.rmtree(draft, ignore_errors=True)


def _is_running(process: int) -> bool:
    import psutil

    return psutil.pid_exists(process)


@contextmanager
def _named_when_done(path: Path) -> Iterator[BinaryIO]:
    """Where the system allows, the file has no name until it is whole, so that a kill leaves nothing of it."""
    nameless = None
    if hasattr(os, "O_TMPFILE") and Path("/proc/self/fd").is_dir():
        with suppress(OSError):
            nameless = os.open(path.parent, os.O_TMPFILE | os.O_WRONLY, 0o666)
    with path.open("xb") if nameless is None else os.fdopen(nameless, "wb") as file:
        yield file
        if nameless is not None:
            # Only when given a directory descriptor (which an absolute path ignores) does Python follow the link.
            os.link(f"/proc/self/fd/{nameless}", path, src_dir_fd=nameless)
