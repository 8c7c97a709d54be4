"""Invented people, living in households, with the relatives who make linkage hard."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta

from reviewapp.tables import vocabulary

_CULTURES = {
    "english": 56, "indian": 8, "arabic": 6, "spanish": 5, "polish": 5, "russian": 5,
    "african": 4, "chinese": 3, "german": 3, "french": 3, "italian": 2,
}  # fmt: skip
_FEMININE_ENDINGS = {"ski": "ska", "ов": "ова", "ев": "ева", "ин": "ина"}
_POSTCODE_LETTERS = "ABDEFGHJLNPQRSTUWXYZ"
_LATEST_BIRTH_YEAR = 2022


@dataclass(frozen=True)
class Home:
    address: str
    town: str
    postcode: str
    phone: str


@dataclass(frozen=True)
class Person:
    given: str
    surname: str
    sex: str  # "f" or "m"
    born: date
    culture: str
    home: Home


class Population:
    """Draws people from the shipped name lists. `cultures` weights the lists."""

    def __init__(self, chance: random.Random, cultures: Mapping[str, int] = _CULTURES) -> None:
        self.chance = chance
        self._cultures = cultures

    def people(self) -> Iterator[Person]:
        """Without end, a household at a time."""
        while True:
            yield from self._household()

    def home(self) -> Home:
        places, chance = vocabulary.groups("sample-places"), self.chance
        town = self.common(places["town"])
        street = f"{self.common(places['street'])} {self.common(places['street type'])}"
        postcode = random.Random(f"{street}, {town}")  # neighbours share one
        district = f"Z{town[0]}{postcode.randint(1, 9)}"
        unit = f"{postcode.randint(1, 9)}{''.join(postcode.choices(_POSTCODE_LETTERS, k=2))}"
        flat = f"Flat {chance.randint(1, 12)}, " if chance.random() < 0.1 else ""
        phone = f"01632 {chance.randrange(200_000, 1_000_000)}"  # an area code that Britain keeps for fiction
        return Home(f"{flat}{int(chance.triangular(1, 160, 1))} {street}", town, f"{district} {unit}", phone)

    def surname(self, culture: str, sex: str) -> str:
        return _for_sex(self.common(vocabulary.groups("surnames")[culture]), sex)

    def given_name(self, culture: str, sex: str) -> str:
        return self.common(vocabulary.groups("given-names")[f"{culture} {sex}"])

    def common[T](self, items: Sequence[T]) -> T:
        """One of `items`; the earlier, the likelier."""
        return items[int(len(items) * self.chance.random() ** 1.5)]

    def _household(self) -> list[Person]:
        chance = self.chance
        [culture] = chance.choices(list(self._cultures), list(self._cultures.values()))
        family, home, year = self.surname(culture, "m"), self.home(), chance.randint(1936, 2002)

        def member(sex: str, year: int) -> Person:
            born = date(year, 1, 1) + timedelta(chance.randrange(365))
            return Person(self.given_name(culture, sex), _for_sex(family, sex), sex, born, culture, home)

        if chance.random() < 0.35:
            return [member(chance.choice("fm"), year)]
        father, mother = member("m", year), member("f", year + chance.randint(-3, 5))
        if chance.random() < 0.2:
            mother = replace(mother, surname=self.surname(culture, "f"))
        years = {year + chance.randint(24, 38) for _ in range(chance.choice((0, 0, 1, 2, 2, 3)))}
        children = [member(chance.choice("fm"), each) for each in sorted(years) if each <= _LATEST_BIRTH_YEAR]
        # Twins, and sons named after their fathers, are several times as common here as in life.
        if children and chance.random() < 0.15:
            twin = replace(member(children[0].sex, year), born=children[0].born)
            children += [twin] if twin.given != children[0].given else []
        elif children and children[0].sex == "m" and chance.random() < 0.3:
            children[0] = replace(children[0], given=father.given)
        return [father, mother, *children]


def mistype(text: str, chance: random.Random) -> str:
    """`text` with one character dropped, doubled, replaced or exchanged with the next. The first is spared."""
    if len(text) < 4:
        return text
    at = chance.randrange(1, len(text) - 1)
    head, slip, following, tail = text[:at], text[at], text[at + 1], text[at + 2 :]
    stray = chance.choice("0123456789" if slip.isdigit() else "aeilnorst" if text.isascii() else text[1:])
    return head + chance.choice((following, slip + slip + following, stray + following, following + slip)) + tail


def _for_sex(surname: str, sex: str) -> str:
    for masculine, feminine in _FEMININE_ENDINGS.items():
        if sex == "f" and surname.endswith(masculine):
            return surname.removesuffix(masculine) + feminine
    return surname
