"""Turning the bytes of a user's file into text."""

import chardet

from reviewapp.errors import InputError

# These are written in plain ASCII, so a value such as "+AGE-" or "~{" could pass for one of them.
_NEVER_DETECTED = ("utf-7", "hz")


def decode(raw: bytes, encoding: str | None = None) -> tuple[str, str]:
    """The text without a byte order mark or the end mark of DOS programs, and the name of its encoding."""
    if not encoding:
        found = chardet.detect(raw, max_bytes=len(raw) + 1, prefer_superset=True, exclude_encodings=_NEVER_DETECTED)
        encoding = found["encoding"]
    if encoding is None:
        raise InputError("It is not a text file.")
    try:
        return raw.decode(encoding).removeprefix("\ufeff").removesuffix("\x1a"), encoding.lower()
    except LookupError:
        raise InputError(f"“{encoding}” is not a known encoding.") from None
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        raise InputError(f"Line {line:,} is not {encoding} text. Mend it, or choose another encoding.") from None


def split_lines(text: str) -> list[str]:
    """`str.splitlines` would also split at form feeds and other characters that values may hold."""
    return text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
