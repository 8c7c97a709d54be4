"""Turning the bytes of a user's file into text."""

import chardet

from reviewapp.errors import InputError

# A few accents cannot tell one legacy code page from another, so the others are used only when named.
_DETECTED_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


def decode(raw: bytes, encoding: str | None = None) -> tuple[str, str]:
    """The text without a byte order mark, and the name of its encoding."""
    encoding = (
        encoding or chardet.detect(raw, max_bytes=len(raw) + 1, include_encodings=_DETECTED_ENCODINGS)["encoding"]
    )
    if encoding is None:
        raise InputError("It is not a text file.")
    try:
        return raw.decode(encoding).removeprefix("\ufeff"), encoding.lower()
    except LookupError:
        raise InputError(f"“{encoding}” is not a known encoding.") from None
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        raise InputError(f"Line {line:,} is not {encoding} text. Choose the file's encoding.") from None


def split_lines(text: str) -> list[str]:
    """`str.splitlines` would also split at form feeds and other characters that values may hold."""
    return text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
