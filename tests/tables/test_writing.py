import csv
import math
import os
import sqlite3
from contextlib import closing

import openpyxl
import pyarrow as pa
import pytest

from reviewapp.errors import Cancelled, InputError
from reviewapp.progress import Progress
from reviewapp.tables import atomic, lazy, workbook
from reviewapp.tables.lazy import LazyTable
from reviewapp.tables.reading import ReadOptions, read_table
from reviewapp.tables.writing import write_table

FORMATS = [".csv", ".tsv", ".xlsx", ".parquet", ".sqlite"]
AS_TYPED = ["02134", "0033", "9e42", "1234567890123456789", "NULL", "NA", "None", "+44 20 7946 0000", "-12.5", "1.50"]
AWKWARD = ["<b>x</b>", "'; drop table", '"quoted"', "a,b;c\td", "two\nlines", " padded ", "<r>x</r>", "_x0041_", "\x01"]
FORMULAS = ["=1+1", "@SUM(A1)", "+cmd|' /C calc'!A0", "-1+A1", "\t=1", " =1", "＝1", '=HYPERLINK("x")', "{=1}"]


def column_of(values, name="value"):
    return pa.table({"id": [f"r{number}" for number in range(len(values))], name: values})


@pytest.mark.parametrize("suffix", FORMATS)
def test_values_come_back_as_they_went_in(tmp_path, suffix):
    table = column_of(AS_TYPED + AWKWARD, '\'; drop table "x"')
    write_table(table, tmp_path / f"out{suffix}")
    assert read_table(tmp_path / f"out{suffix}").data == table


def test_csv_escapes_formulas_in_values_and_headers(tmp_path):
    write_table(column_of(FORMULAS[:-1], "=A1"), tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8", newline="") as file:
        assert [row[1] for row in csv.reader(file)] == ["'" + value for value in ["=A1", *FORMULAS[:-1]]]


@pytest.mark.parametrize("value", ["+1 (555) 010-0000 x12", "-1,234.50", "-1e-5", "-3%", "-", "--", "a=b", "x@y.org"])
def test_csv_leaves_numbers_and_phones_alone(tmp_path, value):
    write_table(column_of([value]), tmp_path / "out.csv")
    assert read_table(tmp_path / "out.csv").data["value"].to_pylist() == [value]


@pytest.mark.parametrize("plain_zip_bytes", [0, 1_000_000], ids=["ZIP64", "plain"])
def test_xlsx_holds_formulas_as_text(tmp_path, monkeypatch, plain_zip_bytes):
    monkeypatch.setattr(workbook, "_PLAIN_ZIP_BYTES", plain_zip_bytes)
    table = column_of(FORMULAS + AWKWARD, "=A1")
    write_table(table, tmp_path / "out.xlsx")
    assert read_table(tmp_path / "out.xlsx").data == table
    assert list(tmp_path.iterdir()) == [tmp_path / "out.xlsx"]


def test_xlsx_keeps_what_looks_like_its_own_codes(tmp_path):
    table = column_of(
        ["_x0041_x0042_", "_x0041\x01", "_x005F_", "a\r\nb\r", "&amp;", "]]>", "\ufffe", "a  b", "é" * 32_767]
    )
    write_table(table, tmp_path / "out.xlsx")
    assert read_table(tmp_path / "out.xlsx").data == table


def test_another_reader_finds_each_type_in_its_place_in_an_xlsx(tmp_path):
    rows = [("007", 1.5, 2, True), (None, None, None, None), ("=1+1", -math.inf, -3, False)]
    columns = [*zip(*rows, strict=True), *[["", "", "x"]] * 24]
    write_table(pa.table(columns, [f"c{number}" for number in range(28)]), tmp_path / "out.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert [row[:4] for row in sheet.values][1:] == [*rows[:2], ("=1+1", "-inf", -3, False)]
    assert (sheet["A4"].data_type, sheet["AB4"].value, sheet.auto_filter.ref) == ("s", "x", "A1:AB4")
    assert sheet["A1"].font.bold and not sheet["A2"].font.bold and sheet.freeze_panes == "A2"


@pytest.mark.parametrize("value", ["x" * 32_768, "😀" * 16_384], ids=["letters", "two-unit characters"])
def test_xlsx_refuses_a_cell_that_excel_would_cut(tmp_path, value):
    with pytest.raises(InputError, match=r"row 3, column 2 .* 32,767"):
        write_table(column_of(["short", value]), tmp_path / "out.xlsx")
    assert not any(tmp_path.iterdir())


def test_xlsx_refuses_more_rows_than_excel_holds(tmp_path):
    with pytest.raises(InputError, match="1,048,576 rows"):
        write_table(LazyTable(1_048_576, column_of(["x"]).slice), tmp_path / "out.xlsx")


def test_sqlite_gets_numbers_as_numbers_and_headers_that_differ_in_case(tmp_path):
    write_table(pa.table({"Name": ["a"], "name": ["007"], "weight": [1.5], "size": [2]}), tmp_path / "out.sqlite")
    with closing(sqlite3.connect(tmp_path / "out.sqlite")) as database:
        assert database.execute('SELECT Name, "name (2)", weight, size FROM records').fetchall() == [
            ("a", "007", 1.5, 2)
        ]


def test_sqlite_replaces_an_earlier_export_but_no_database_with_other_tables(tmp_path):
    for value in ("earlier", "later"):
        write_table(column_of([value]), path := tmp_path / "out.db")
    with closing(sqlite3.connect(path)) as database:
        database.execute("CREATE TABLE visits (id)")
    with pytest.raises(InputError, match="other tables"):
        write_table(column_of(["last"]), path)
    assert read_table(path, ReadOptions(sheet="records")).data == column_of(["later"])


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_table_is_written_in_pieces(tmp_path, monkeypatch, suffix):
    monkeypatch.setattr(lazy, "_PIECE_CELLS", 6)
    write_table(column_of(AS_TYPED), tmp_path / f"out{suffix}")
    assert read_table(tmp_path / f"out{suffix}").data == column_of(AS_TYPED)


def test_an_empty_chunk_adds_nothing_to_a_csv_file(tmp_path):
    table = pa.table({"number": [1, 2]})
    write_table(pa.concat_tables([table[:0], table, table[:0], table]), tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text().split() == ['"number"', "1", "2", "1", "2"]


def test_a_table_without_rows_keeps_its_header(tmp_path):
    write_table(column_of(["x"])[:0], tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text().strip() == '"id","value"'


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_cancelled_write_leaves_the_earlier_file(tmp_path, monkeypatch, suffix):
    monkeypatch.setattr(lazy, "_PIECE_CELLS", 6)
    path = tmp_path / f"out{suffix}"
    path.write_text("earlier")
    with pytest.raises(Cancelled):
        write_table(column_of(AS_TYPED), path, Progress(cancelled=iter([False, False, True]).__next__))
    assert path.read_text() == "earlier"
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.skipif(os.name == "nt", reason="Windows shows the name of a file that it will delete on closing")
@pytest.mark.parametrize("can_link", [True, False], ids=["Linux", "elsewhere"])
@pytest.mark.parametrize("suffix", FORMATS)
def test_no_file_has_a_name_until_it_is_whole(tmp_path, monkeypatch, suffix, can_link):
    monkeypatch.setattr(lazy, "_PIECE_CELLS", 6)
    if not can_link:
        monkeypatch.setattr(atomic, "_open_linkable", lambda folder: None)
    seen = []
    progress = Progress(lambda *_: seen.append([path for path in tmp_path.rglob("*") if path.is_file()]))
    write_table(column_of(AS_TYPED), tmp_path / f"out{suffix}", progress)
    assert seen and not any(seen)
    assert [read_table(path).data for path in tmp_path.iterdir()] == [column_of(AS_TYPED)]


def test_only_abandoned_drafts_are_removed_by_the_next_write(tmp_path):
    dead, running = (tmp_path / f"{atomic._own_prefix()}{process}-a" for process in (999999999, os.getppid()))
    colleagues, old = (tmp_path / f".reviewapp-draft-12345678-999999999-{end}" for end in "ab")
    for folder in (dead, running, colleagues, old):
        folder.mkdir()
        (folder / "draft").write_text("Ann")
    os.utime(old, (0, 0))
    write_table(column_of(["x"]), tmp_path / "out.csv")
    assert set(tmp_path.iterdir()) == {running, colleagues, tmp_path / "out.csv"}


@pytest.mark.parametrize(("name", "cause"), [("out.doc", "one of: .xlsx"), ("gone/out.csv", "no such folder")])
def test_a_bad_destination_is_explained(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        write_table(column_of(["x"]), tmp_path / name)
