import pandas as pd
import pytest

from reviewapp.errors import InputError
from reviewapp.tables.guesses import encoding_notices
from reviewapp.tables.reading import ReadOptions, read_table, read_tables

ENGLISH = b"id,name\n" + b"1,Ann Smith\n" * 3_000


def many(name):
    return "".join(f"2,{name} {number}\n" for number in range(100))


def notices(table):
    return encoding_notices(table.data, table.detected)


def read(tmp_path, content, **options):
    (tmp_path / "people.csv").write_bytes(content)
    return read_table(tmp_path / "people.csv", ReadOptions(**options))


@pytest.mark.parametrize(
    ("encoding", "name"),
    [("cp1250", "Łukasz"), ("cp1254", "Yılmaz"), ("cp1251", "Иван"), ("cp850", "Schäfer"), ("mac_roman", "Renée")],
)
def test_a_guess_is_shown_with_a_value_as_it_was_read_and_can_be_overruled(tmp_path, encoding, name):
    content = ENGLISH + many(name).encode(encoding)
    guessed = read(tmp_path, content)
    [notice] = notices(guessed)
    as_read = guessed.data["name"][-1].as_py().removesuffix(" 99")
    assert f"guess: {guessed.detected.encoding}. That gives “{as_read}”." in notice
    named = read(tmp_path, content, encoding=encoding)
    assert named.data["name"][-1].as_py() == f"{name} 99" and not notices(named)


@pytest.mark.parametrize("name", ["Zoë", "Åsa", "Peña", "Straße", "Niccolò"])
def test_a_guess_from_next_to_nothing_is_refused(tmp_path, name):
    with pytest.raises(InputError, match=r"too few accents to tell its encoding.*cp1252"):
        read(tmp_path, f"id,name\n2,{name}\n".encode("cp1252"))


def test_a_stray_byte_in_utf_8_is_shown_and_then_found(tmp_path):
    content = ENGLISH + many("José").encode() + "3,O’Brien\n".encode("cp1252")
    assert "“JosÃ" in notices(read(tmp_path, content))[0]
    with pytest.raises(InputError, match="Line 3,102 is not utf-8"):
        read(tmp_path, content, encoding="utf-8")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_unicode_is_no_guess(tmp_path, encoding):
    assert not notices(read(tmp_path, "id,name\n1,José\n".encode(encoding)))


def test_ascii_that_looks_like_a_seven_bit_encoding_is_left_alone(tmp_path):
    assert read(tmp_path, b"id,name\n1,+BBgEMgQwBD0-\n").data["name"].to_pylist() == ["+BBgEMgQwBD0-"]


def test_of_stacked_files_only_the_guessed_one_is_quoted(tmp_path):
    (tmp_path / "north.csv").write_bytes(ENGLISH + "2,Søren\n".encode())
    (tmp_path / "south.csv").write_bytes(ENGLISH + "2,José\n".encode("cp1252"))
    [notice] = notices(read_tables([tmp_path / "north.csv", tmp_path / "south.csv"]))
    assert notice.startswith("south.csv") and "gives “José”." in notice


@pytest.mark.parametrize(("release", "count"), [(114, 1), (117, 1), (118, 0)])
def test_an_old_stata_file_states_no_encoding(tmp_path, release, count):
    pd.DataFrame({"name": ["José"]}).to_stata(tmp_path / "people.dta", version=release)
    assert len(notices(read_table(tmp_path / "people.dta"))) == count


def test_many_accents_that_are_right_do_not_crowd_out_one_that_is_wrong(tmp_path):
    names = [f"Ann{letter}" for letter in "áéíóúäöüçôîë"] * 5 + ["Małgorzata"]
    content = ENGLISH + "".join(f"2,{name}\n" for name in names).encode("cp1250")
    assert "gives “Ma³gorzata”, " in notices(read(tmp_path, content))[0]
