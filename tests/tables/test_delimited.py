import csv
import gzip
import io

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from reviewapp.errors import InputError
from reviewapp.tables import table as limits
from reviewapp.tables.reading import ReadOptions, read_table

CLEAN = """\
id,name,born,address
02134,José García,1980-04-03,"1 High St, Leeds"
9e42,NULL,1975-11-30,
0033,NA,1990-01-15,None
"""
RECORDS = {
    "id": ["02134", "9e42", "0033"],
    "name": ["José García", "NULL", "NA"],
    "born": ["1980-04-03", "1975-11-30", "1990-01-15"],
    "address": ["1 High St, Leeds", "", "None"],
}


def separated(mark):
    return CLEAN.replace(", ", "\0").replace(",", mark).replace("\0", ", ")


@pytest.fixture
def read(tmp_path):
    def read(content, name="people.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(tmp_path / name, ReadOptions(**options))

    return read


AS_SAVED = {
    "clean": CLEAN,
    "semicolons": separated(";").replace('"', ""),
    "tabs": separated("\t"),
    "bars": separated("|"),
    "a space after each comma": separated(", "),
    "sep line": "sep=;\n" + separated(";"),
    "BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16": separated("\t").replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 without BOM": CLEAN.encode("utf-16-be"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.rstrip(),
    "DOS end mark": CLEAN + "\x1a",
    "title": "Register of people\n" + CLEAN,
    "padded titles": "Register,,,\nExported:,2024-01-01,by office,\n,,,\n" + CLEAN,
    "title with commas over semicolons": "People, by name, 2024\n\n" + separated(";"),
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n,,,\n \n"),
    "short rows": CLEAN.replace(",\n", "\n"),
    "a separator ends each line": CLEAN.replace("\n", ",\n"),
    "a separator ends each record": CLEAN.replace("\n", ",\n").replace(",\n", "\n", 1),
    "padded header": CLEAN.replace("name", " name "),
    "closing notes": CLEAN + "\n(3 rows affected)\nSource: the register\n",
    "a database's row count": CLEAN + "(3 rows)\n",
    "a code fence": f"```csv\n{CLEAN}```\n",
    "header repeated": CLEAN.replace("9e42", "id,name,born,address\n9e42"),
    "joined files with BOMs": "\ufeff" + CLEAN.replace("9e42", "\ufeffid,name,born,address\n9e42"),
    "a line under the header": CLEAN.replace("02134", "--,----,----,-------\n02134"),
    "units": CLEAN.replace("02134", ",,yyyy-mm-dd,\n02134"),
    "a count at the end": CLEAN + "Total,3,,\n",
}


@pytest.mark.parametrize("content", AS_SAVED.values(), ids=AS_SAVED)
def test_a_file_as_people_save_it_reads_like_the_clean_one(read, content):
    assert read(content).data.to_pydict() == RECORDS


@pytest.mark.parametrize("name", ["Zoë", "Søren", "Åsa", "Peña", "Straße", "André", "Niccolò", "O’Brien", "£5", "João"])
@pytest.mark.parametrize("rows_before", [30, 20_000])
def test_a_single_accent_in_windows_1252_is_read_rightly(read, name, rows_before):
    content = "id,name\n" + "1,Ann Smith\n" * rows_before + f"2,{name}\n"
    assert read(content.encode("cp1252")).data["name"][-1].as_py() == name


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1250", "Łukasz Wiśniewski;Małgorzata Dąbrowska;Paweł Woźniak;Elżbieta Zając;Michał Szymański"),
        ("cp1250", "Jiří Dvořák;Zdeněk Černý;Růžena Němcová;Tomáš Kučera;Věra Procházková"),
        ("cp1251", "Иван Петров;Мария Соколова;Сергей Кузнецов;Ольга Смирнова"),
        ("cp1252", "José Peña;María Muñoz;Begoña Ibáñez;Raúl Núñez"),
        ("cp1252", "Þórður Jónsson;Guðrún Björnsdóttir;Sigríður Ólafsdóttir"),
        ("cp1253", "Γιώργος Παπαδόπουλος;Μαρία Νικολάου;Ελένη Δημητρίου"),
        ("cp1254", "Ayşe Yılmaz;Çağla Şahin;İbrahim Doğan;Barış Aydın;Işıl Kılıç"),
        ("cp866", "Иван Петров;Мария Соколова;Сергей Кузнецов;Ольга Смирнова"),
        ("cp850", "Jürgen Müller;Jörg Schäfer;Günther Köhler;Käthe Größer;Björn Krüger"),
        ("mac_roman", "Hélène Lefèvre;François Bérard;Thérèse Noël;Gérard Léger"),
        ("cp932", "佐藤 太郎;鈴木 花子;高橋 さくら;田中 ひろし"),
        ("gbk", "王小明;李建国;张秀英;刘志强"),
        ("big5", "陳志明;林美玲;黃建國;張雅婷"),
        ("cp949", "김민수;이서연;박지훈;최수진"),
    ],
)
def test_names_in_a_code_page_are_read_rightly(read, encoding, names):
    rows = "".join(f"{number},{name},1980-01-1{number}\n" for number, name in enumerate(names.split(";")))
    assert read(f"id,name,born\n{rows}".encode(encoding)).data["name"].to_pylist() == names.split(";")


def test_what_was_detected_is_told(read):
    detected = read(("People\n\n" + separated(";") + "\nSource: the register\n").encode("cp1252")).detected
    assert detected.describe() == "csv, windows-1252, separated by semicolon, header in row 3"
    assert "notes under the table" in detected.notes[0]


def test_each_detection_can_be_overridden(read):
    content = 'a,b\nИван:"x\n'.encode("cp1251")
    table = read(content, encoding="cp1251", separator=":", header_row=0, quote="")
    assert table.data.to_pydict() == {"column 1": ["a,b", "Иван"], "column 2": ["", '"x']}
    assert read("x,y\nid,name\n1,Ann\n", header_row=2).data.to_pydict() == {"id": ["1"], "name": ["Ann"]}


def test_giving_the_header_row_keeps_every_row_under_it(read):
    assert read(CLEAN + "Total,3,,\n", header_row=1).data.num_rows == 4


def test_a_file_without_a_header_keeps_its_first_record(read):
    table = read(CLEAN.partition("\n")[2])
    assert list(table.data.to_pydict().values()) == list(RECORDS.values())
    assert table.detected.header_row == 0


@pytest.mark.parametrize(
    ("content", "header_row"),
    [
        ("Ann,Smith,Leeds\nBob,Jones,York\nCy,Lee,Leeds\n", 0),
        ("name,level\nAnn,level\nBob,sloping\n", 1),
        ("name,town,2023,2024\nAnn,York,1200,1300\nBob,Hull,1500,1100\n", 1),
        ("Ann,York,1980\nBob,Hull,1975\n", 0),
    ],
)
def test_a_header_is_told_from_a_record_without_the_help_of_figures(read, content, header_row):
    assert read(content).detected.header_row == header_row


@pytest.mark.parametrize(
    "last", ["Total,542051180,\n", "Acme Ltd,,\n", "\nTotal,,Paris\n"], ids=["a firm", "a sparse row", "after a gap"]
)
def test_a_record_that_looks_like_a_closing_row_is_kept(read, last):
    assert read("name,number,town\nShell,12,London\nEni,30,Rome\n" + last).data.num_rows == 3


@pytest.mark.parametrize("values", [["Ann", "Bob"], ["a;b", "c", "d", "e"], ["a", "b|c", "d", "e", "f"], ["1", "2"]])
def test_one_column_is_not_split(read, values):
    assert read("\n".join(["name", *values])).data.to_pydict() == {"name": values}


def test_headers_are_made_unique_and_stay_text(read):
    assert read(",Name,name,name,=1+1,<b>x</b>\nr,a,b,c,d,e\n").data.column_names == [
        *("column 1", "Name", "name", "name (2)", "=1+1", "<b>x</b>")
    ]


def test_quotes_inside_values_and_line_breaks_are_kept(read):
    table = read('id,name\n1,Robert "Bob" Ng\n2,"two\r\nlines, ""quoted"""\n3,6" nail\n')
    assert table.data["name"].to_pylist() == ['Robert "Bob" Ng', 'two\r\nlines, "quoted"', '6" nail']


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,name\n1,Ann,extra\n2,Bob\n", "Line 2 has 3 fields, but the header has 2"),
        ('Title\n\nid,name\n1,"A\nnn"\n2,Bob\n3,Shah, Amy\n', "Line 7 has 3 fields"),
        ("name\nShah, Amy\nShah, Mia\n", "Line 2 has 2 fields"),
        ('id,name\n1,Ann\n2,"Bob\n3,Cy\n', "Line 3 has a quotation mark that is not closed"),
        ('id,name,town\n1,"Ann,Leeds\n2,"Bob",York\n', "Line 2 has a quotation mark that is not closed"),
        ("", "It is empty"),
        ("\n \n", "It is empty"),
        ("id,name\n", "It has no records"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not a text file"),
        (gzip.compress(CLEAN.encode(), mtime=0), "Unpack it"),
        ("id^name\n1^Ann\n", "every line holds '\\^'. Choose that as the separator"),
        ('"id,name"\n"1,Ann"\n', "Each line is in quotation marks"),
        ("id   name\n1    Ann\n", "Give the widths"),
        ("%PDF-1.7\n", "not a table"),
        ("<html><table></table></html>", "not a table"),
    ],
)
def test_a_broken_file_gets_a_message_that_names_the_cause(read, content, message):
    with pytest.raises(InputError, match=f"people.csv.*{message}"):
        read(content)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"encoding": "utf-9"}, "not a known encoding"),
        ({"encoding": "ascii"}, "Line 2 is not ascii text"),
        ({"separator": "::"}, "one character"),
        ({"quote": "''"}, "one character"),
        ({"header_row": "1"}, "whole number"),
        ({"widths": 5}, "tuple"),
        ({"quote": None}, "as text"),
        ({"header_row": 40}, "no row 40"),
        ({"header_row": -1}, "no row -1"),
    ],
)
def test_a_bad_override_is_explained(read, options, message):
    with pytest.raises(InputError, match=message):
        read(CLEAN, **options)


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.sampled_from(["a", "é", ",", "\n", "\r\n", "\r", '"', '""', '"x,\ny"', "a,b,c\n"]), max_size=14).map(
        "".join
    )
)
def test_any_text_gives_the_rows_of_a_strict_reader_or_a_message(read, body):
    content = "h,i,j\n1,2,3\n" + body
    try:
        rows = list(csv.reader(io.StringIO(content, newline=""), strict=True))[1:]
    except csv.Error:
        rows = None
    if rows is None or any(cell.strip() for row in rows for cell in row[3:]):
        with pytest.raises(InputError, match="Line"):
            read(content, separator=",", header_row=1)
    else:
        found = [list(row.values()) for row in read(content, separator=",", header_row=1).data.to_pylist()]
        assert found == [[*row, "", ""][:3] for row in rows if "".join(row).strip()]


def test_the_limits_are_stated_when_passed(read, monkeypatch):
    with pytest.raises(InputError, match="2,001 columns, and the limit is 2,000"):
        read("x," * 2000 + "x\n1\n")
    with pytest.raises(InputError, match="limit of 1,000,000 bytes"):
        read("id,name\n1,Ann\n2," + "x" * 1_000_001)
    assert read("id,name\n1," + "x" * 1_000_000).data.num_rows == 1
    monkeypatch.setattr(limits, "MAX_ROWS", 2)
    with pytest.raises(InputError, match="more than 2 rows"):
        read(CLEAN)


def test_fixed_width_text_is_cut_at_the_given_widths(read):
    content = "id   name  born\n0033 José  1980\n\n9e42 NULL\n"
    expected = {"id": ["0033", "9e42"], "name": ["José", "NULL"], "born": ["1980", ""]}
    assert read(content, "people.txt", widths=(5, 6, 4)).data.to_pydict() == expected
    with pytest.raises(InputError, match="Line 2 has 15 characters, but the widths add up to 11"):
        read(content, "people.txt", widths=(5, 6))
    with pytest.raises(InputError, match="Give the width of each column"):
        read(content, "people.fwf")
