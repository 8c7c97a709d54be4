import pyarrow as pa
import pytest

from reviewapp.tables.headers import header_likeness, meaning
from reviewapp.tables.inference import infer_kind
from reviewapp.tables.kinds import Kind


@pytest.mark.parametrize(
    "headers",
    [
        ["Last Name", "surname", "LNAME", "familyName", "Nachname", "Nom de famille", "Фамилия"],
        ["DOB", "date_of_birth", "BirthDate", "Geburtsdatum", "Fecha de nacimiento", "Дата рождения"],
        ["surname", "Επώνυμο", "ΕΠΩΝΥΜΟ", "اسم العائلة", "שם_משפחה", "นามสกุล", "उपनाम", "姓", "Họ"],
        ["date of birth", "تاريخ الميلاد", "생년월일", "生年月日", "जन्म तिथि", "Ngày sinh"],
        ["product", "商品名"],
        ["Phone number", "TEL", "Telefonnummer", "Teléfono"],
        ["", "Column 3", "V1", "Unnamed: 0", "B"],
    ],
)
def test_headers_that_mean_the_same(headers):
    assert len({meaning(header) for header in headers}) == 1


@pytest.mark.parametrize(
    ("left", "right"),
    [("first name", "last name"), ("birth date", "date of death"), ("phone", "fax"), ("surname", "Mother's surname")],
)
def test_headers_that_name_different_things(left, right):
    assert header_likeness(meaning(left), meaning(right)) < 0


@pytest.mark.parametrize(
    ("kind", "header", "values"),
    [
        (Kind.NAME, "name", ["Margaret Bannon", "Dr. C. Ahern", "Okafor, Ngozi", "Иван Петров"]),
        (Kind.ORGANISATION, "name", ["Acme Ltd", "Brandt & Söhne GmbH", "Initech", "Smith Engineering"]),
        (Kind.TEXT, "name", ["Song Sparrow", "Common Tern", "Ovenbird", "Gray Jay"]),
        (Kind.GIVEN_NAME, "", ["Mary", "Jürgen", "Tamsin", "Priya"]),
        (Kind.SURNAME, "", ["Smith", "Kowalski", "Quayle", "García"]),
        (Kind.SURNAME, "Achternaam", ["Visser", "de Boer", "Mulder"]),
        (Kind.ADDRESS, "", ["12 High St", "Hauptstraße 5", "Calle Mayor, 3", "Rose Cottage"]),
        (Kind.DATE, "", ["3 May 1980", "1990-01-02", "04/05/66", "2000-14-24"]),
        (Kind.DATE, "", ["19800503", "19900102"]),
        (Kind.DATE, "born", ["29334", "30112"]),
        (Kind.DATE, "surname", ["1980-05-03", "1990-01-02"]),
        (Kind.CODE, "", ["29334", "30112"]),
        (Kind.CODE, "postcode", ["2000", "2010", "2026"]),
        (Kind.CODE, "", ["SK10 4SW", "BB2 5AT"]),
        (Kind.CODE, "", ["(212) 555-0100", "212.555.0199", "212 555 0123"]),
        (Kind.CODE, "", ["a@example.org", "b.c@example.com"]),
        (Kind.NUMBER, "", ["12.50", "1,300.00", "7"]),
        (Kind.NUMBER, "Betrag", ["1200", "1950"]),
        (Kind.CATEGORY, "", ["male", "female"] * 5),
        (Kind.LONG_TEXT, "", ["a sentence that goes on " * 5]),
    ],
)
def test_kinds(kind, header, values):
    assert infer_kind(pa.array(values), meaning(header)) is kind
