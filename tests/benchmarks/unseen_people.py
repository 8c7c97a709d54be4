"""Generated files of people, in several languages and shapes."""

import random
from dataclasses import replace
from itertools import islice

from anyascii import anyascii

from reviewapp.tables import vocabulary
from reviewapp.workflow.sample_people import Population
from tests.benchmarks.unseen_noise import noisy, overlapping

SPELLED_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss"})
PASSPORT_LETTERS = str.maketrans({"я": "ia", "ю": "iu", "й": "i", "Ю": "Iu", "Я": "Ia", "ь": ""})
SPANISH_MONTHS = "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre"
GERMAN_TOWNS = ("Köln", "München", "Lübeck", "Gießen", "Erfurt", "Münster", "Kassel", "Görlitz", "Trier", "Ulm")
SPANISH_TOWNS = ("Madrid", "Sevilla", "Málaga", "León", "Cádiz", "A Coruña", "Logroño", "Cáceres", "Gijón")
RUSSIAN_TOWNS = ("Москва", "Казань", "Самара", "Омск", "Пермь", "Тверь", "Воронеж", "Томск", "Ярославль")


def draw(chance, count, cultures=None):
    population = Population(chance, cultures) if cultures else Population(chance)
    return population, list(islice(population.people(), count))


def moved(person, population, probability=0.12):
    return replace(person, home=population.home()) if population.chance.random() < probability else person


def local_address(person, towns):
    """(street's name, house number, postcode, town), the same for a whole household."""
    home = random.Random(repr(person.home))
    town, street = home.randrange(len(towns)), home.choice(vocabulary.groups("surnames")[person.culture])
    return street, home.randint(1, 90), f"{town * 9000 + 1000 + home.randrange(12):05}", towns[town]


def plain_row(person):
    return {
        "first_name": person.given,
        "last_name": person.surname,
        "birth_date": person.born,
        "address": person.home.address,
        "town": person.home.town,
        "phone": person.home.phone,
    }


def german(chance):
    """Umlauts spelled out, the date in three columns and the street joined to its number on one side."""
    population, people = draw(chance, 6000, {"german": 8, "polish": 1, "arabic": 1})

    def register(person):
        street, number, postcode, town = local_address(person, GERMAN_TOWNS)
        row = {"Familienname": person.surname, "Vorname": person.given, "Geburtsdatum": f"{person.born:%d.%m.%Y}"}
        row |= {"Geschlecht": {"f": "w", "m": "m"}[person.sex], "Straße": f"{street}straße", "Hausnr.": number}
        return noisy(row | {"PLZ": postcode, "Ort": town}, chance, 0.02, 0.01)

    def insurer(person):
        street, number, postcode, town = local_address(moved(person, population), GERMAN_TOWNS)
        row = {"NAME": person.surname, "VORNAME": person.given, "ANSCHRIFT": f"{street}str. {number}"}
        row |= {
            "POSTLEITZAHL": int(postcode),
            "WOHNORT": town,
            "GESCHLECHT": {"f": "weiblich", "m": "männlich"}[person.sex],
        }
        row = {column: value.translate(SPELLED_UMLAUTS).upper() for column, value in noisy(row, chance).items()}
        return row | {
            "GEB_TAG": str(person.born.day),
            "GEB_MONAT": str(person.born.month),
            "GEB_JAHR": str(person.born.year),
        }

    return overlapping(people, register, insurer, chance)


def spanish(chance):
    """Two surnames, split against whole; dates in words; a national number that is often missing."""
    population, people = draw(chance, 5000, {"spanish": 1})
    entities = [(person, population.surname("spanish", "f"), chance.randrange(10**7, 10**8)) for person in people]

    def census(entity):
        person, second_surname, number = entity
        street, house, _, town = local_address(person, SPANISH_TOWNS)
        born = f"{person.born.day} de {SPANISH_MONTHS.split()[person.born.month - 1]} de {person.born.year}"
        row = {"Nombre": person.given, "Primer apellido": person.surname, "Segundo apellido": second_surname}
        row |= {"Fecha de nacimiento": born, "Domicilio": f"Calle {street}, {house}", "Municipio": town}
        return noisy(row, chance, 0.02, 0.02) | noisy(
            {"DNI": f"{number}-{'TRWAGMYFPD'[number % 10]}"}, chance, 0.02, 0.3
        )

    def hospital(entity):
        person, second_surname, number = entity
        street, house, _, town = local_address(moved(person, population), SPANISH_TOWNS)
        surnames = person.surname if chance.random() < 0.15 else f"{person.surname} {second_surname}"
        row = {"paciente": anyascii(f"{surnames}, {person.given}").upper(), "f_nac": f"{person.born:%d/%m/%y}"}
        row |= {"direccion": f"C/ {anyascii(street)} nº {house}", "localidad": town}
        return noisy(row, chance, 0.1) | noisy({"documento": f"{number}{'TRWAGMYFPD'[number % 10]}"}, chance, 0.05, 0.6)

    return overlapping(entities, census, hospital, chance)


def russian(chance):
    """Cyrillic with patronymics against passport spellings and American dates."""
    population, people = draw(chance, 4000, {"russian": 1})

    def latin(text):
        return anyascii(text.translate(PASSPORT_LETTERS) if chance.random() < 0.6 else text).replace("'", "")

    def at_home(person):
        father = population.given_name("russian", "m").rstrip("йа")
        patronymic = father + {"f": "овна", "m": "ович"}[person.sex]
        row = {"ФИО": f"{person.surname} {person.given} {patronymic}", "Дата рождения": f"{person.born:%d.%m.%Y}"}
        row |= {"Пол": {"f": "Ж", "m": "М"}[person.sex], "Город": local_address(person, RUSSIAN_TOWNS)[3]}
        return noisy(row, chance, 0.03, 0.01)

    def abroad(person):
        row = {
            "Given name": latin(person.given),
            "Family name": latin(person.surname),
            "DOB": f"{person.born:%m/%d/%Y}",
        }
        town = local_address(moved(person, population), RUSSIAN_TOWNS)[3]
        return noisy(row | {"Sex": person.sex.upper(), "City": latin(town)}, chance, 0.05, 0.02)

    return overlapping(people, at_home, abroad, chance)


def whole_names(chance):
    """Split columns against a whole name and a whole address, under headers that say nothing."""
    population, people = draw(chance, 5000)

    def split(person):
        return noisy(plain_row(person) | {"postcode": person.home.postcode}, chance, 0.02, 0.02)

    def whole(person):
        title, home = chance.choice(("", "", {"f": "Ms ", "m": "Mr "}[person.sex])), moved(person, population).home
        name = chance.choice((f"{title}{person.given} {person.surname}", f"{person.surname}, {person.given}"))
        row = {"F1": f"{home.address}, {home.town} {home.postcode}", "F2": f"{person.born:%d %b %Y}", "F3": name}
        return noisy(row, chance, 0.1)

    return overlapping(people, split, whole, chance)


def aliases(chance):
    """Changed names and homes, with the earlier ones in extra columns or several to a cell."""
    population, people = draw(chance, 4000)

    def later(person):
        home = moved(person, population, 0.5).home
        surname = population.surname(person.culture, person.sex) if chance.random() < 0.3 else person.surname
        row = plain_row(replace(person, surname=surname, home=home))
        row["phone"] = "; ".join(dict.fromkeys((home.phone, person.home.phone)))
        row["former_surname"] = person.surname if surname != person.surname else ""
        row["previous_address"] = person.home.address if home != person.home else ""
        return noisy(row, chance, blanks=0.12)

    return overlapping(people, lambda person: noisy(plain_row(person), chance, blanks=0.12), later, chance)


def screening(chance):
    """A short watch list, of which one entry in twenty is among the customers."""
    population, people = draw(chance, 15_760)
    chance.shuffle(people)

    def customer(person):
        row = {"name": f"{person.given} {person.surname}", "dob": person.born, "town": person.home.town}
        return noisy(row, chance, 0.02, 0.01)

    def listed(person):
        names = [f"{person.surname.upper()}, {person.given}"]
        if chance.random() < 0.4:
            names.append(f"{population.surname(person.culture, person.sex).upper()}, {person.given}")
        born = person.born.year if chance.random() < 0.15 else f"{person.born:%d %b %Y}"
        row = {"Name": "; ".join(chance.sample(names, len(names))), "Date of birth": born, "City": person.home.town}
        return noisy(row, chance, blanks=0.02)

    entities = list(enumerate(people))
    return [(n, customer(each)) for n, each in entities[:15_000]], [(n, listed(each)) for n, each in entities[-800:]]


def visits(people, population, copies):
    """A row for each of a person's visits; `copies` gives how many there are."""
    return [
        (number, noisy(plain_row(moved(person, population, 0.08)), population.chance, 0.08, 0.1))
        for number, person in people
        for _ in range(copies(number))
    ]


def many_to_one(chance):
    population, people = draw(chance, 3000)
    people = list(enumerate(chance.sample(people, len(people))))
    register = [(number, noisy(plain_row(person), chance, 0.01, 0.01)) for number, person in people[:2400]]
    return visits(people[900:], population, lambda _: int(chance.expovariate(0.4)) + 1), register


def many_to_many(chance):
    population, people = draw(chance, 2500)
    people = list(enumerate(chance.sample(people, len(people))))
    return [
        visits(side, population, lambda _: chance.choice((1, 1, 2, 3, 5))) for side in (people[:1800], people[700:])
    ]


def large_clusters(chance):
    """One file, with clusters from one record to six hundred."""
    population, people = draw(chance, 1500)
    people = enumerate(chance.sample(people, len(people)), 1)
    return [visits(people, population, lambda rank: max(600 // rank, 1))]
