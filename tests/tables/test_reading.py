import json
import shutil
import sqlite3
from contextlib import closing
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pyreadstat
import pytest
import xlsxwriter

from reviewapp.errors import InputError
from reviewapp.tables.reading import ReadOptions, from_frame, read_table, read_tables

FILES = Path(__file__).parent / "files"
TYPED = {
    "id": ["0033", "9e42"],
    "name": ["José", "NULL"],
    "born": [date(1980, 4, 3), date(1975, 11, 30)],
    "visits": [5.0, 2.5],
}
AS_TEXT = TYPED | {"born": ["1980-04-03", "1975-11-30"], "visits": ["5", "2.5"]}


def write_xlsx(path):
    with xlsxwriter.Workbook(path, {"default_date_format": "dd/mm/yyyy"}) as book:
        book.add_worksheet("Cover").write(0, 0, "People")
        sheet = book.add_worksheet("People")
        sheet.write(1, 1, "A title")
        for column, (name, values) in enumerate(TYPED.items(), 1):
            sheet.write_column(3, column, [name, *values])


def write_sqlite(path):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute('CREATE TABLE "my ""people""" (id, name, born, visits)')
        rows = zip(*(TYPED | {"born": AS_TEXT["born"]}).values(), strict=True)
        database.executemany('INSERT INTO "my ""people""" VALUES (?, ?, ?, ?)', rows)


WRITERS = {
    ".xlsx": write_xlsx,
    ".xls": lambda path: shutil.copy(FILES / "people.xls", path),
    ".ods": lambda path: shutil.copy(FILES / "people.ods", path),
    ".parquet": lambda path: pyarrow.parquet.write_table(pa.table(TYPED), path),
    ".jsonl": lambda path: pd.DataFrame(AS_TEXT).to_json(path, orient="records", lines=True),
    ".json": lambda path: pd.DataFrame(AS_TEXT).to_json(path, orient="records", indent=2),
    ".sqlite": write_sqlite,
    ".dta": lambda path: pyreadstat.write_dta(pd.DataFrame(TYPED), path),
    ".sav": lambda path: pyreadstat.write_sav(pd.DataFrame(TYPED), path),
    ".xpt": lambda path: pyreadstat.write_xport(pd.DataFrame(TYPED), path),
}


@pytest.mark.parametrize("suffix", WRITERS)
def test_every_format_gives_the_values_as_typed(tmp_path, suffix):
    WRITERS[suffix](tmp_path / f"people{suffix}")
    assert read_table(tmp_path / f"people{suffix}").data.to_pydict() == AS_TEXT


@pytest.mark.parametrize("suffix", WRITERS)
def test_a_file_that_was_cut_short_is_refused(tmp_path, suffix):
    path = tmp_path / f"people{suffix}"
    WRITERS[suffix](path)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 3])
    with pytest.raises(InputError, match=f"Cannot read people{suffix}"):
        read_table(path)


@pytest.mark.parametrize("suffix", [".xlsx", ".parquet", ".dta", ".sav", ".sas7bdat", ".sqlite", ".jsonl"])
def test_a_file_that_is_not_what_its_suffix_says_is_refused(tmp_path, suffix):
    (tmp_path / f"people{suffix}").write_text("Dear reader, " * 100)
    with pytest.raises(InputError, match="not"):
        read_table(tmp_path / f"people{suffix}")


def test_a_renamed_file_is_read_by_its_content(tmp_path):
    write_xlsx(tmp_path / "workbook.csv")
    pd.DataFrame(AS_TEXT).to_csv(tmp_path / "text.xls", sep="\t", index=False)
    assert [read_table(path).data.to_pydict() for path in tmp_path.iterdir()] == [AS_TEXT, AS_TEXT]


def test_a_missing_file_and_a_folder_are_explained(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        read_table(tmp_path / "absent.sqlite")
    with pytest.raises(InputError, match="a folder"):
        read_table(tmp_path)
    assert not any(tmp_path.iterdir())


def test_the_sheet_with_a_table_is_taken_unless_another_is_chosen(tmp_path):
    write_xlsx(path := tmp_path / "people.xlsx")
    detected = read_table(path).detected
    assert (detected.sheet, detected.sheets, detected.header_row) == ("People", ("Cover", "People"), 4)
    assert read_table(path, ReadOptions(sheet="cover", header_row=0)).data.to_pydict() == {"column 1": ["People"]}
    with pytest.raises(InputError, match="Choose one of: Cover, People"):
        read_table(path, ReadOptions(sheet="Sheet1"))


def test_a_stray_value_in_a_sheets_far_corner_is_explained(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "people.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["name", "Ann"])
        sheet.write("XFD1048576", "x")
    with pytest.raises(InputError, match="stray value far from the table"):
        read_table(tmp_path / "people.xlsx")


def test_damage_to_a_part_that_only_formats_need_is_explained(tmp_path):
    content = bytearray((FILES / "codes.ods").read_bytes())
    content[content.index(b"styles.xml") + 100] ^= 0xFF
    (tmp_path / "codes.ods").write_bytes(content)
    with pytest.raises(InputError, match="formats are damaged"):
        read_table(tmp_path / "codes.ods")


def test_spreadsheet_cells_are_read_as_they_are_shown(tmp_path):
    cells = [
        (2134, "00000", "02134"),
        (12345678, r"000\-00\-0000", "012-34-5678"),
        (1234567, "00000", "1234567"),
        (447946000000, "0", "447946000000"),
        (0.1 + 0.2, "General", "0.3"),
        (True, "General", "TRUE"),
        (datetime(2024, 1, 2, 9, 30), "dd/mm/yyyy hh:mm", "2024-01-02 09:30:00"),
    ]
    with xlsxwriter.Workbook(tmp_path / "cells.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "value")
        for row, (value, pattern, _) in enumerate(cells, 1):
            sheet.write(row, 0, value, book.add_format({"num_format": pattern}))
    assert read_table(tmp_path / "cells.xlsx").data["value"].to_pylist() == [shown for _, _, shown in cells]


@pytest.mark.parametrize("name", ["codes.xls", "codes.ods"])
def test_zeros_that_only_a_format_shows_are_kept(name):
    assert read_table(FILES / name).data.to_pydict() == {
        "zip": ["02134", "02134", "90210"],
        "old zip": ["02134", "02134", "00000"],
        "number": ["012-34-5678", "012-34-5678", "123-45-6789"],
        "visits": ["7", "7", "1234"],
    }


@pytest.mark.parametrize(
    ("suffix", "shown_as", "stored", "expected"),
    [
        (".dta", "%tdDD/NN/CCYY", 7398, "1980-04-03"),
        (".dta", "%d", -1, "1959-12-31"),
        (".dta", "%td", 1e12, "1000000000000"),
        (".dta", "%tcCCYY-NN-DD_HH:MM", 86_460_000, "1960-01-02 00:01:00"),
        (".dta", "%tm", 617, "2011-06"),
        (".dta", "%tq", -1, "1959q4"),
        (".dta", "%05.0f", 2134, "02134"),
        (".sav", "EDATE10", 86_400, "1582-10-15"),
        (".sav", "TIME8", 34_200, "09:30:00"),
        (".sav", "N5", 2134, "02134"),
        (".xpt", "DDMMYYP10.", 7398, "1980-04-03"),
        (".xpt", "DATE11.", 7398, "1980-04-03"),
        (".xpt", "DATETIME19.", 86_460, "1960-01-02 00:01:00"),
        (".xpt", "Z5.", 2134, "02134"),
        (".xpt", "DOLLAR8.", 7398, "7398"),
    ],
)
def test_a_statistics_file_gives_what_its_formats_mean(tmp_path, suffix, shown_as, stored, expected):
    write = {".dta": pyreadstat.write_dta, ".sav": pyreadstat.write_sav, ".xpt": pyreadstat.write_xport}[suffix]
    frame = pd.DataFrame({"id": ["a", "b"], "value": [stored, None]})
    write(frame, path := tmp_path / f"people{suffix}", variable_format={"value": shown_as})
    assert read_table(path).data["value"].to_pylist() == [expected, ""]


def test_single_precision_in_stata_shows_no_noise_and_loses_no_digit(tmp_path):
    pd.DataFrame({"value": np.array([5.1, 123456792], np.float32)}).to_stata(tmp_path / "people.dta", write_index=False)
    assert read_table(tmp_path / "people.dta").data["value"].to_pylist() == ["5.1", "123456792"]


def test_a_database_with_several_tables_needs_a_choice(tmp_path):
    write_sqlite(path := tmp_path / "people.db")
    with closing(sqlite3.connect(path)) as database:
        database.execute("CREATE TABLE visits (id)")
    with pytest.raises(InputError, match=r"several tables.*visits"):
        read_table(path)
    assert read_table(path, ReadOptions(sheet='my "people"')).data.to_pydict() == AS_TEXT


def test_json_keeps_numbers_as_written_and_unfolds_objects(tmp_path):
    path = tmp_path / "people.jsonl"
    path.write_text('{"id": 12345678901234567890, "home": {"town": "Leeds"}}\r\n\r\n{"id": 1.50, "paid": null}\r\n')
    expected = {"id": ["12345678901234567890", "1.50"], "home.town": ["Leeds", ""], "paid": ["", ""]}
    assert read_table(path).data.to_pydict() == expected
    path.write_text('{"id": 1}\n{"id": \n')
    with pytest.raises(InputError, match="Line 2 is not valid JSON"):
        read_table(path)


@pytest.mark.parametrize("indent", [None, 2])
def test_json_records_are_found_inside_a_wrapper(tmp_path, indent):
    wrapped = {"count": 2, "tags": ["a"], "results": [{"id": 1}, {"id": 2}]}
    (tmp_path / "people.json").write_text(json.dumps(wrapped, indent=indent))
    assert read_table(tmp_path / "people.json").data.to_pydict() == {"id": ["1", "2"]}


@pytest.mark.parametrize(
    ("line", "cause"),
    [('{"name": "\\ud83d"}', "broken character"), ("[" * 200_000, "too deeply")],
    ids=["half", "deep"],
)
def test_json_that_no_table_can_hold_is_explained(tmp_path, line, cause):
    (tmp_path / "people.jsonl").write_text(line)
    with pytest.raises(InputError, match=cause):
        read_table(tmp_path / "people.jsonl")


def test_a_database_with_text_in_a_code_page_needs_its_name(tmp_path):
    with closing(sqlite3.connect(path := tmp_path / "people.db")) as database:
        database.execute("CREATE TABLE people AS SELECT CAST(x'4a6f73e9' AS TEXT) AS name")
    with pytest.raises(InputError, match=r"not UTF-8\. Choose its encoding"):
        read_table(path)
    assert read_table(path, ReadOptions(encoding="cp1252")).data.to_pydict() == {"name": ["José"]}


def test_coded_values_are_read_as_their_labels(tmp_path):
    frame = pd.DataFrame({"sex": [1, 2, 9, None]})
    pyreadstat.write_sav(frame, tmp_path / "people.sav", variable_value_labels={"sex": {1: "male", 2: "female"}})
    assert read_table(tmp_path / "people.sav").data["sex"].to_pylist() == ["male", "female", "9", ""]


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([5, None], ["5", ""]),
        ([447946000000.0, 1e-7], ["447946000000", "0.0000001"]),
        (np.array([0.1, np.nan], np.float32), ["0.1", ""]),
        (pd.array([1234567890123456789, None], "Int64"), ["1234567890123456789", ""]),
        (pd.to_datetime(["1880-04-03", None]), ["1880-04-03", ""]),
        (
            pd.to_datetime(["2024-01-02 09:30", "2024-01-03 00:00"]).tz_localize("Asia/Tokyo"),
            ["2024-01-02 09:30:00", "2024-01-03"],
        ),
        (pd.Categorical(["NA", None]), ["NA", ""]),
        (["None", 5.0, pd.NA, date(1980, 4, 3), Decimal("1.50")], ["None", "5", "", "1980-04-03", "1.50"]),
        ([True, False], ["TRUE", "FALSE"]),
        ([None, None], ["", ""]),
        (pd.arrays.SparseArray([1, 0]), ["1", "0"]),
        (np.array([1, 2], ">i4"), ["1", "2"]),
        (["José".encode(), b"\x00\xff"], ["José", "00ff"]),
        ([np.float32(2), np.bool_(True), np.datetime64("2020-01-02T00:00")], ["2", "TRUE", "2020-01-02"]),
    ],
)
def test_a_frame_gives_the_values_as_typed(values, expected):
    assert from_frame(pd.DataFrame({"value": values})).data["value"].to_pylist() == expected


def test_a_frame_gets_unique_text_headers_and_keeps_a_named_index():
    frame = pd.DataFrame([["a", "b", "c"]], columns=[0, "name", "name"], index=pd.Index(["r1"], name="id"))
    assert from_frame(frame).data.column_names == ["id", "0", "name", "name (2)"]


def test_a_frame_with_a_broken_character_is_refused():
    with pytest.raises(InputError, match="broken character"):
        from_frame(pd.DataFrame({"name": pd.Series(["Jos\udce9"], dtype=object)}))


def test_stacked_files_are_lined_up_by_name_and_say_where_each_row_is_from(tmp_path):
    (tmp_path / "north.csv").write_text("id,name,town\n1,Ann,York\n")
    (tmp_path / "south.csv").write_text("NAME;id\nBob;2\n")
    table = read_tables([tmp_path / "north.csv", tmp_path / "south.csv"])
    assert table.data.to_pydict() == {
        "id": ["1", "2"],
        "name": ["Ann", "Bob"],
        "town": ["York", ""],
        "source file": ["north.csv", "south.csv"],
    }
    assert table.detected.notes == (
        "south.csv was read as csv, ascii, separated by semicolon, header in row 1.",
        "south.csv lacks these columns: town.",
    )


def test_files_that_cannot_be_one_table_are_not_stacked(tmp_path):
    (tmp_path / "people.csv").write_text("id,name\n1,Ann\n")
    (tmp_path / "goods.csv").write_text("sku,price\na,1\n")
    with pytest.raises(InputError, match=r"goods\.csv: it shares no column"):
        read_tables([tmp_path / "people.csv", tmp_path / "goods.csv"])
    with pytest.raises(InputError, match="each once"):
        read_tables([tmp_path / "people.csv", tmp_path / "people.csv"])
