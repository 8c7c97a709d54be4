"""The text of one file. Each reader raises `InputError` with the reason why there is none."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from io import BytesIO
from zipfile import ZipFile

from reviewapp.errors import InputError
from reviewapp.tables.decoding import decode

MAX_FILE_BYTES = 200_000_000

# pypdf's warnings quote the file, and would otherwise reach the terminal.
logging.getLogger("pypdf").addHandler(logging.NullHandler())
logging.getLogger("pypdf").propagate = False

_WORD_PARTS = ("main+xml", "footnotes+xml", "endnotes+xml", "header+xml", "footer+xml")


@dataclass(frozen=True)
class FileText:
    text: str
    scanned_pages: tuple[int, ...] = ()  # pages, from 1, that have a picture and no text


def read_plain(raw: bytes) -> FileText:
    return FileText(decode(raw)[0].replace("\r\n", "\n").replace("\r", "\n"))


def read_html(raw: bytes) -> FileText:
    import html_text
    from w3lib.encoding import html_to_unicode

    _, html = html_to_unicode(None, raw)
    if "\0" in html:
        raise InputError("It is not a web page.")
    # Blank lines keep a name from running on into the next cell or block.
    blocks = html_text.DOUBLE_NEWLINE_TAGS | html_text.NEWLINE_TAGS - {"br"} | {"td", "th"}
    return FileText(html_text.extract_text(html, double_newline_tags=blocks))


def read_docx(raw: bytes) -> FileText:
    """The body with its tables and text boxes, then notes, headers and footers. Tracked changes count as accepted."""
    import docx
    from docx.oxml import parse_xml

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
    from pypdf import PdfReader
    from pypdf.errors import FileNotDecryptedError

    try:
        pages = list(PdfReader(BytesIO(raw)).pages)
    except FileNotDecryptedError:
        raise InputError("It is locked with a password.") from None
    texts = [page.extract_text().strip() for page in pages]
    scanned = tuple(index + 1 for index, page in enumerate(pages) if not texts[index] and len(page.images))
    if scanned and not any(texts):
        raise InputError("It is a scan: it has pictures but no text. Run text recognition (OCR) on it first.")
    return FileText("\n\n".join(filter(None, texts)), scanned)


READERS: dict[str, Callable[[bytes], FileText]] = {
    **dict.fromkeys([".txt", ".text", ".md"], read_plain),
    **dict.fromkeys([".html", ".htm", ".xhtml"], read_html),
    ".docx": read_docx,
    ".pdf": read_pdf,
}
