"""The sample: a town's register of residents and a clinic's list of patients, both invented."""

import random
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import pyarrow as pa
from anyascii import anyascii
from nicknames import NickNamer

from reviewapp.tables import vocabulary
from reviewapp.tables.writing import write_table
from reviewapp.workflow.sample_people import Home, Person, Population, mistype

ID_COLUMN = "id"
_SHARED = 0.7  # of each file's people are in the other

Row = dict[str, str]


@dataclass(frozen=True)
class Sample:
    left: pa.Table
    right: pa.Table
    truth: frozenset[tuple[str, str]]  # the (left id, right id) of each person who is in both

    def write(self, folder: Path) -> tuple[Path, Path]:
        """Write `left.csv` and `right.csv`, and return their paths."""
        paths = folder / "left.csv", folder / "right.csv"
        write_table(self.left, paths[0])
        write_table(self.right, paths[1])
        return paths


def make_sample(rows: int = 1500, seed: int = 1) -> Sample:
    """Two tables of `rows` people each. The same arguments give the same tables."""
    chance = random.Random(seed)
    population = Population(chance)
    people = list(islice(population.people(), 2 * rows - round(_SHARED * rows)))
    chance.shuffle(people)
    clerk = _Clerk(population)
    residents = dict(zip(range(rows), (f"R{number}" for number in range(10_001, 10_001 + rows)), strict=True))
    order = chance.sample(range(len(people) - rows, len(people)), rows)
    patients = {person: f"P{number}" for number, person in enumerate(order, 50_001)}
    return Sample(
        pa.Table.from_pylist([{ID_COLUMN: id_} | clerk.resident(people[each]) for each, id_ in residents.items()]),
        pa.Table.from_pylist([{ID_COLUMN: id_} | clerk.patient(people[each]) for each, id_ in patients.items()]),
        frozenset((residents[each], patients[each]) for each in residents.keys() & patients.keys()),
    )


class _Clerk:
    """Writes people down: with care for the register, and in haste at the clinic."""

    def __init__(self, population: Population) -> None:
        self._population = population
        self._chance = population.chance
        self._nicknames = NickNamer()

    def resident(self, person: Person) -> Row:
        latin = anyascii if person.culture == "russian" else str
        return {
            "first_name": self._typed(latin(person.given).replace("'", ""), 0.02),
            "last_name": self._typed(latin(person.surname), 0.02),
            "birth_date": "1900-01-01" if self._happens(0.03) else person.born.isoformat(),
            "sex": person.sex.upper(),
            "address": person.home.address,
            "town": person.home.town,
            "postcode": person.home.postcode,
            "phone": "" if self._happens(0.3) else person.home.phone,
        }

    def patient(self, person: Person) -> Row:
        maiden_name = ""
        if person.sex == "f" and person.born.year < 2000 and self._happens(0.08):
            maiden_name = person.surname if self._happens(0.6) else ""
            person = replace(person, surname=self._population.surname(person.culture, "f"))
        if self._happens(0.15):
            person = replace(person, home=self._moved(person))
        # A walk-in leaves little more than a name, and these are the pairs that need a person's judgement.
        blank = 0.6 if self._happens(0.22) else 0.02
        given, surname = self._names(person)
        return {
            "Surname": surname,
            "Forename": given,
            "Maiden name": maiden_name,
            "DOB": "" if self._happens(blank) else self._birth_date(person),
            "Gender": "" if self._happens(0.03) else {"f": "Female", "m": "Male"}[person.sex],
            "Home address": self._chance.choice(("", "unknown")) if self._happens(blank) else self._address(person),
            "City": self._typed(person.home.town, 0.03),
            "Post code": "" if self._happens(blank + 0.15) else self._typed(person.home.postcode, 0.04),
            "Telephone": self._chance.choice(("", "", "n/a")) if self._happens(blank + 0.25) else self._phone(person),
        }

    def _moved(self, person: Person) -> Home:
        home = self._population.home()
        return replace(home, phone=person.home.phone) if self._happens(0.3) else home

    def _names(self, person: Person) -> tuple[str, str]:
        given, surname = person.given, person.surname
        short = sorted(self._nicknames.nicknames_of(given)) if person.culture == "english" else []
        if short and self._happens(0.15):
            given = self._chance.choice(short).title()
        elif self._happens(0.04):
            given = given[0]
        if self._happens(0.5):
            given, surname = anyascii(given), anyascii(surname)
        given, surname = self._typed(given, 0.07), self._typed(surname, 0.08)
        return (surname, given) if self._happens(0.3 if person.culture == "chinese" else 0.02) else (given, surname)

    def _birth_date(self, person: Person) -> str:
        day, month, year = person.born.day, person.born.month, person.born.year
        if day <= 12 and self._happens(0.08):
            day, month = month, day
        elif day <= 28 and self._happens(0.03):
            year += self._chance.choice((-10, -1, 1))
        elif self._happens(0.03):
            day = day // 10 * 10 % 30 + self._chance.randint(1, 8)
        return f"{day:02}/{month:02}/{year}"

    def _address(self, person: Person) -> str:
        places = vocabulary.groups("sample-places")
        start, _, street_type = person.home.address.rpartition(" ")
        if self._happens(0.5):
            street_type = places["short street type"][places["street type"].index(street_type)]
        return f"{self._typed(start, 0.06)} {street_type}"

    def _phone(self, person: Person) -> str:
        phone = self._typed(person.home.phone, 0.03)
        return self._chance.choice((phone, phone.replace(" ", ""), f"({phone[:5]}){phone[5:]}"))

    def _typed(self, text: str, slips: float) -> str:
        return mistype(text, self._chance) if self._happens(slips) else text

    def _happens(self, probability: float) -> bool:
        return self._chance.random() < probability
