import pyarrow as pa

from reviewapp.tables.findings import Topic, Use, findings
from reviewapp.tables.kinds import DateOrder, Kind

TABLE = pa.table(
    {
        "line": ["1", "2", "3", "4", "5", "6"],
        "surname": ["Null", "Shah", "Shah", "unknown", "Quayle", ""],
        "born": ["03/04/1980", "05/06/1971", "05/06/1971", "01/01/1900", "2000-14-24", "07/08/1990"],
        "price": ["1.50", "2.25", "2.25", "9.99", "3", "4"],
        "country": ["GB"] * 6,
        "notes": [""] * 6,
    }
)


def summary(found):
    return {(each.column, each.topic): (each.rows, each.examples) for each in found}


def test_everything_notable_is_found_and_counted():
    assert summary(findings(TABLE)) == {
        ("line", Topic.ROW_NUMBER): (6, ()),
        ("surname", Topic.BLANKS): (1, ()),
        ("surname", Topic.PLACEHOLDERS): (1, ("unknown",)),
        ("born", Topic.PLACEHOLDERS): (1, ("01/01/1900",)),
        ("born", Topic.BAD_DATES): (1, ("2000-14-24",)),
        ("born", Topic.DATE_ORDER): (4, ("05/06/1971", "03/04/1980", "07/08/1990")),
        ("country", Topic.CONSTANT): (6, ()),
        ("notes", Topic.EMPTY): (6, ()),
        (None, Topic.REPEATED_ROWS): (1, ()),
    }


def test_the_settings_are_respected():
    uses = {"born": Use(Kind.DATE, DateOrder.DAY_FIRST, ("2000-14-24",)), "surname": Use(Kind.NUMBER)}
    found = summary(findings(TABLE, uses))
    assert [key for key in found if key[0] == "born"] == [("born", Topic.PLACEHOLDERS)]
    assert found["born", Topic.PLACEHOLDERS] == (1, ("2000-14-24",))
    assert found["surname", Topic.BAD_NUMBERS][0] == 3


def test_only_the_form_with_examples_holds_values():
    found = findings(TABLE)
    values = {value for column in TABLE.columns for value in column.to_pylist() if len(value) > 1}
    assert not any(value in each.text for each in found for value in values)
    assert any("“2000-14-24”" in each.text_with_examples for each in found)
