"""The text of one file. Each reader raises `InputError` with the reason why there is none."""

import logging
import re
from collections.abc import Callable
from dataclasses import dataclass
from io import BytesIO
from zipfile import ZipFile

lazy import docx
lazy import html_text
lazy from docx.oxml import parse_xml
lazy from pypdf import PdfReader
lazy from pypdf.errors import FileNotDecryptedError
lazy from w3lib.encoding import html_to_unicode

from reviewapp.errors import InputError
from reviewapp.tables.decoding import decode, split_lines
from reviewapp.text.mentions import READ_BUT
from reviewapp.text.tokens import AFTER_A_NAME

MAX_FILE_BYTES = 200_000_000

# pypdf's warnings quote the file, and would otherwise reach the terminal.
logging.getLogger("pypdf").addHandler(logging.NullHandler())
logging.getLogger("pypdf").propagate = False

_WORD_PARTS = ("main+xml", "footnotes+xml", "endnotes+xml", "header+xml", "footer+xml")
_BLOCK_TAG = re.compile(r"(?i)</(?:p|div|body)>")
_BROKEN_WORD = re.compile(rf"(?<=[^\W\d])(?:\xad *\n|- *\n(?=[a-zß-ž])(?!{AFTER_A_NAME}))")


@dataclass(frozen=True)
class FileText:
    text: str
    doubt: str = ""  # for the user, if some of the text may be missing or wrong


def read_plain(raw: bytes) -> FileText:
    text, encoding = decode(raw)
    return FileText("\n".join(split_lines(text)), "" if text.isascii() else encoding_doubt(encoding))


def encoding_doubt(encoding: str) -> str:
    """Unicode proves itself, and Western Windows is the usual alternative. Any other is a guess worth checking."""
    if encoding.startswith("utf") or encoding == "windows-1252":
        return ""
    return f"{READ_BUT} its encoding is a guess: {encoding}. If its letters look wrong, save it as UTF-8."


def read_html(raw: bytes) -> FileText:
    _, page = html_to_unicode(None, raw)
    if "\0" in page:
        raise InputError("It is not a web page.")
    return FileText(_visible_text(page))


def without_markup(text: str) -> str:
    """Publishing systems often export an article's HTML in place of its text. A stray tag does not make it that."""
    return _visible_text(text) if _BLOCK_TAG.search(text) else text


def _visible_text(page: str) -> str:
    # Blank lines keep a name from running on into the next cell or block.
    blocks = html_text.DOUBLE_NEWLINE_TAGS | html_text.NEWLINE_TAGS - {"br"} | {"td", "th"}
    return html_text.extract_text(page, double_newline_tags=blocks)


def read_docx(raw: bytes) -> FileText:
    """The body with its tables and text boxes, then notes, headers and footers. Tracked changes count as accepted."""
    if sum(entry.file_size for entry in ZipFile(BytesIO(raw)).infolist()) > MAX_FILE_BYTES:
        raise InputError(f"It unpacks to more than the limit of {MAX_FILE_BYTES // 10**6} MB.")
    parts = list(docx.Document(BytesIO(raw)).part.package.iter_parts())
    trees = [parse_xml(part.blob) for kind in _WORD_PARTS for part in parts if part.content_type.endswith(kind)]
    paragraphs: dict[object, list[str]] = {}
    for tree in trees:
        for run in tree.iterfind(".//{*}p//{*}r"):
            # Word stores a text box twice, the second time as a fallback for old versions.
            if next(run.iterancestors("{*}Fallback", "{*}del", "{*}moveFrom"), None) is None:
                paragraphs.setdefault(next(run.iterancestors("{*}p")), []).append(run.text or "")
    return FileText("\n\n".join(filter(None, map("".join, paragraphs.values()))))


def read_pdf(raw: bytes) -> FileText:
    try:
        pages = list(PdfReader(BytesIO(raw)).pages)
    except FileNotDecryptedError:
        raise InputError("It is locked with a password.") from None
    texts = [page.extract_text().strip() for page in pages]
    scanned = ", ".join(str(index + 1) for index, page in enumerate(pages) if not texts[index] and len(page.images))
    if scanned and not any(texts):
        raise InputError("It is a scan: it has pictures but no text. Run text recognition (OCR) on it first.")
    doubt = f"{READ_BUT} these pages are scans with no text: {scanned}." if scanned else ""
    return FileText(_BROKEN_WORD.sub("", "\n\n".join(filter(None, texts))), doubt)


READERS: dict[str, Callable[[bytes], FileText]] = {
    **dict.fromkeys([".txt", ".text", ".md"], read_plain),
    **dict.fromkeys([".html", ".htm", ".xhtml"], read_html),
    ".docx": read_docx,
    ".pdf": read_pdf,
}
