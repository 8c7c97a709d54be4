"""Turning the bytes of a user's file into text."""

import chardet

from reviewapp.errors import InputError

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_CODE_PAGES = (*(f"cp{number}" for number in range(1250, 1258)), "cp874", "cp932", "cp949", "gb18030", "big5")
# A few accents fit several code pages about equally well, and Big5 fits them best of all. The Western is the likeliest.
_PRIOR = {"Windows-1252": 1.2, "Big5": 0.8, "big5hkscs": 0.8}


def decode(raw: bytes, encoding: str | None = None) -> tuple[str, str]:
    """The text without a byte order mark, and the name of its encoding."""
    encoding = encoding or _likeliest_encoding(raw)
    if encoding is None:
        raise InputError("It is not a text file.")
    try:
        return raw.decode(encoding).removeprefix("\ufeff"), encoding.lower()
    except LookupError:
        raise InputError(f"“{encoding}” is not a known encoding.") from None
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        raise InputError(f"Line {line:,} is not {encoding} text. Choose the file's encoding.") from None


def _likeliest_encoding(raw: bytes) -> str | None:
    fits = chardet.detect_all(
        raw, ignore_threshold=True, max_bytes=len(raw) + 1, include_encodings=_UNICODE + _CODE_PAGES
    )
    return max(fits, key=lambda fit: fit["confidence"] * _PRIOR.get(fit["encoding"] or "", 1))["encoding"]


def split_lines(text: str) -> list[str]:
    """`str.splitlines` would also split at form feeds and other characters that values may hold."""
    return text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
