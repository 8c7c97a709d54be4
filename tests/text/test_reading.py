import docx
import pyarrow as pa
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

from reviewapp.errors import Cancelled, InputError
from reviewapp.progress import Progress
from reviewapp.text import reading
from reviewapp.text.reading import read_documents

TEXT_PAGE = b"BT /F1 12 Tf 50 700 Td (Amy Shah signed.) Tj ET"
SCANNED_PAGE = b"q 600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID \x80 EI Q"


def write_pdf(path, *pages, password=None):
    writer = PdfWriter()
    font = DictionaryObject(
        {NameObject("/Subtype"): NameObject("/Type1"), NameObject("/BaseFont"): NameObject("/Helvetica")}
    )
    for content in pages:
        page, stream = writer.add_blank_page(600, 800), DecodedStreamObject()
        page["/Resources"][NameObject("/Font")] = DictionaryObject({NameObject("/F1"): font})
        stream.set_data(content)
        page.replace_contents(stream)
    if password is not None:
        writer.encrypt(password, "owner", algorithm="AES-128")
    writer.write(path)


def texts(source, **options):
    return {document.id: document.text for document in read_documents(source, **options).documents}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_reads_the_same_however_it_was_saved(tmp_path, encoding):
    (tmp_path / "a.TXT").write_bytes("José García signed.\r\nZoë Müller did not.".encode(encoding))
    assert texts(tmp_path) == {"a.TXT": "José García signed.\nZoë Müller did not."}


def test_a_web_page_gives_its_visible_text_in_its_declared_encoding(tmp_path):
    page = """<meta charset="iso-8859-2"><script>var x</script><p>Jiří <b>Dvořák</b> &amp; co</p>
        <table><tr><td>Amy</td><td>Mia</td></tr></table>"""
    (tmp_path / "a.html").write_bytes(page.encode("iso-8859-2"))
    (tmp_path / "b.htm").write_bytes("<p>José García signed.</p>".encode())
    assert texts(tmp_path) == {"a.html": "Jiří Dvořák & co\n\nAmy\n\nMia", "b.htm": "José García signed."}


def test_a_word_file_gives_its_tables_headers_and_accepted_changes(tmp_path):
    document = docx.Document()
    paragraph = document.add_paragraph("Signed by ")._p
    paragraph.append(parse_xml(f"<w:del {nsdecls('w')}><w:r><w:delText>Mia</w:delText></w:r></w:del>"))
    paragraph.append(parse_xml(f"<w:ins {nsdecls('w')}><w:r><w:t>Amy</w:t></w:r></w:ins>"))
    document.add_table(1, 1).cell(0, 0).text = "Leeds"
    document.sections[0].header.paragraphs[0].text = "Acme Ltd"
    document.save(tmp_path / "a.docx")
    assert texts(tmp_path) == {"a.docx": "Signed by Amy\n\nLeeds\n\nAcme Ltd"}


@pytest.mark.parametrize("password", [None, ""])
def test_a_pdf_is_read_even_if_locked_against_editing(tmp_path, password):
    write_pdf(tmp_path / "a.pdf", TEXT_PAGE, password=password)
    assert texts(tmp_path) == {"a.pdf": "Amy Shah signed."}


def test_what_cannot_be_read_is_listed_and_the_rest_go_on(tmp_path, capfd):
    (tmp_path / "inner").mkdir()
    files = {
        "inner/good.txt": b"Amy Shah signed.",
        "empty.txt": b"",
        "blank.txt": b" \n",
        "binary.txt": bytes(range(256)) * 9,
        "binary.html": bytes(range(256)),
        "broken.pdf": b"%PDF-1.4 Amy",
        "broken.docx": b"Amy",
        "old.doc": b"Amy",
        "photo.jpg": b"Amy",
        "people.csv": b"name\nAmy",
        ".DS_Store": b"x",
        "~$open.docx": b"x",
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    write_pdf(tmp_path / "scan.pdf", SCANNED_PAGE)
    write_pdf(tmp_path / "mixed.pdf", TEXT_PAGE, SCANNED_PAGE)
    write_pdf(tmp_path / "locked.pdf", TEXT_PAGE, password="secret")

    result = read_documents(tmp_path)

    assert [document.id for document in result.documents] == ["inner/good.txt", "mixed.pdf"]
    expected = {
        "binary.html": "not a web page",
        "binary.txt": "not a text file",
        "blank.txt": "empty",
        "broken.docx": "damaged",
        "broken.pdf": "damaged",
        "empty.txt": "empty",
        "locked.pdf": "password",
        "mixed.pdf": "scans with no text: 2.",
        "old.doc": "kind of file",
        "people.csv": "table",
        "photo.jpg": "OCR",
        "scan.pdf": "OCR",
    }
    assert [skipped.source for skipped in result.skipped] == list(expected)
    for skipped in result.skipped:
        assert expected[skipped.source] in skipped.reason
    assert capfd.readouterr().err == ""


def test_json_lines_keep_their_ids_and_survive_a_bad_line(tmp_path):
    lines = ['{"id": 7, "text": "a\u2028b"}', "{oops", "", '{"body": "c\\ud800"}', '{"id": 7, "text": "d"}']
    lines.append('{"id": "n", "title": "Title", "text": null}')
    (tmp_path / "a.jsonl").write_text("\n".join(lines), encoding="utf-8")
    assert texts(tmp_path) == {"7": "a\u2028b", "a.jsonl#4": "c?", "7 (2)": "d"}
    assert [skipped.source for skipped in read_documents(tmp_path).skipped] == ["a.jsonl#2", "n"]


def test_a_table_gives_its_longest_column_or_the_named_one(tmp_path):
    path = tmp_path / "notes.csv"
    path.write_text("ref,by,note\n01,Ann,Amy Shah rang.\n02,Bob,\n")
    assert texts(path) == {"notes.csv#1": "Amy Shah rang."}
    assert texts(path, text_column="by", id_column="ref") == {"01": "Ann", "02": "Bob"}
    assert texts(pa.table({"ID": ["a long identifier"], "note": ["Amy"]})) == {"a long identifier": "Amy"}
    with pytest.raises(InputError, match="no column called “body”"):
        read_documents(path, text_column="body")


def test_nothing_readable_is_an_error(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="no such file"):
        read_documents(tmp_path / "missing")
    with pytest.raises(InputError, match="no files"):
        read_documents(tmp_path)
    (tmp_path / "a.txt").write_text("Amy Shah signed.")
    monkeypatch.setattr(reading, "MAX_CHARACTERS", 5)
    with pytest.raises(InputError, match="longer than the limit"):
        read_documents(tmp_path)


def test_reading_can_be_cancelled(tmp_path):
    (tmp_path / "a.txt").write_text("Amy")
    with pytest.raises(Cancelled):
        read_documents(tmp_path, progress=Progress(cancelled=lambda: True))


def test_html_in_a_column_is_read_as_its_text_if_it_has_paragraphs():
    table = pa.table({"text": ["<p>Zo&euml; <b>Lee</b></p><p>Hull</p>", "AT&amp;T <b>x</b>"]})
    assert list(texts(table, rows_as_html=True).values()) == ["Zoë Lee\n\nHull", "AT&amp;T <b>x</b>"]
    assert list(texts(table).values()) == table["text"].to_pylist()


def test_a_pdfs_words_are_whole_across_lines(tmp_path):
    lines = b"BT /F1 12 Tf 14 TL 50 700 Td (Ann Richard-) Tj (son of Leeds-) ' (based Acme) ' ET"
    write_pdf(tmp_path / "a.pdf", lines)
    assert texts(tmp_path) == {"a.pdf": "Ann Richardson of Leeds-\nbased Acme"}


def test_an_unusual_encoding_is_read_with_a_note(tmp_path):
    text = "Остап Гончар подписал договор с городским советом во вторник."
    (tmp_path / "a.txt").write_bytes(text.encode("cp1251"))
    result = read_documents(tmp_path)
    assert result.documents[0].text == text and "is a guess" in result.skipped[0].reason


def test_what_browsers_and_windows_leave_in_a_folder_is_passed_over(tmp_path):
    for name in ("page.html", "page_files/advert.html", "case_files/a.txt", "Thumbs.db", "desktop.ini"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("Amy Shah signed.")
    assert list(texts(tmp_path)) == ["case_files/a.txt", "page.html"] and not read_documents(tmp_path).skipped
