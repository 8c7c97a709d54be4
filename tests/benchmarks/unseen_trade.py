"""Generated files of companies, invoices and products."""

import string
from dataclasses import dataclass
from datetime import date, timedelta

from reviewapp.workflow.sample_people import Home, Population, mistype
from tests.benchmarks.unseen_noise import noisy, overlapping

SYLLABLES = ("al", "bor", "cen", "dal", "ex", "fin", "gra", "hel", "in", "kor", "lum", "mer", "nov", "or", "pra",
             "quin", "ros", "sol", "tek", "ur", "ven", "wes", "zan", "ta", "vi", "on")  # fmt: skip
TRADES = ("Engineering", "Logistics", "Foods", "Chemicals", "Software", "Textiles", "Construction", "Energy",
          "Medical Supplies", "Motor Services", "Shipping", "Printing", "Insurance", "Technologies")  # fmt: skip
QUALIFIERS = ("International", "Northern", "United", "General", "Pacific", "Royal", "Allied", "Central")
LEGAL_FORMS = (("Limited", "Ltd", "Ltd."), ("Incorporated", "Inc", "Inc."), ("Corporation", "Corp.", "Co."),
               ("GmbH", "G.m.b.H.", "GmbH & Co. KG"), ("Sociedad Anónima", "S.A.", "SA"), ("B.V.", "BV"))  # fmt: skip
SHORT_WORDS = {"International": "Intl", "Engineering": "Eng.", "Technologies": "Tech", "Services": "Svcs", "and": "&"}
GOODS = {
    "Cordless Drill": ("12V", "18V", "24V"),
    "LED Monitor": ("24 inch", "27 inch", "32 inch"),
    "Portable SSD": ("500 GB", "1 TB", "2 TB"),
    "Electric Kettle": ("1.2 L", "1.7 L"),
    "Bluetooth Speaker": ("10 W", "20 W", "40 W"),
    "Air Fryer": ("3.5 L", "5.5 L"),
    "Hiking Backpack": ("30 L", "45 L", "60 L"),
}
COLOURS = ("Black", "White", "Silver", "Red", "Blue")
SALES_TALK = ("", "", "New", "Free delivery", "2 year warranty", "Genuine", "Best seller")


@dataclass(frozen=True)
class Company:
    name: str
    forms: tuple[str, ...]
    home: Home


def coined_word(chance):
    return "".join(chance.choices(SYLLABLES, k=chance.choice((2, 3, 3)))).title()


def draw_companies(chance, count):
    """Companies with distinct names. Some are sisters: one stem and address, but another trade."""
    population, found = Population(chance), {}
    while len(found) < count:
        one, other = (population.surname(chance.choice(("english", "german", "spanish")), "m") for _ in range(2))
        stem = chance.choice((coined_word(chance), f"{one} and {other}", f"{chance.choice(QUALIFIERS)} {one}"))
        forms, home = chance.choice(LEGAL_FORMS), population.home()
        for trade in chance.sample(TRADES, chance.choice((1, 1, 1, 1, 2, 3))):
            found[f"{stem} {trade}"] = Company(f"{stem} {trade}", forms, home)
    return population, list(found.values())


def informal_name(company, chance):
    words = company.name.split()
    if len(words) >= 3 and chance.random() < 0.08:
        words = ["".join(word[0] for word in words if word != "and")]
    words = [SHORT_WORDS.get(word, word) if chance.random() < 0.5 else word for word in words]
    name = " ".join([*words, chance.choice(("", *company.forms))]).strip()
    name = mistype(name, chance) if chance.random() < 0.12 else name
    return name.upper() if chance.random() < 0.3 else name


def companies(chance):
    population, entities = draw_companies(chance, 4000)

    def register(company):
        row = {"Registered name": f"{company.name} {company.forms[0]}", "Registered office": company.home.address}
        return row | {"Post town": company.home.town, "Postcode": company.home.postcode}

    def ledger(company):
        home = population.home() if chance.random() < 0.2 else company.home
        row = noisy({"addr1": home.address, "city": home.town, "zip": home.postcode}, chance, blanks=0.15)
        return {"vendor": informal_name(company, chance)} | row

    return overlapping(entities, register, ledger, chance)


def company_names(chance):
    """Nothing but the names."""
    _, entities = draw_companies(chance, 2500)
    return overlapping(
        entities,
        lambda company: {"name": f"{company.name} {company.forms[0]}"},
        lambda company: {"name": informal_name(company, chance)},
        chance,
    )


def invoices(chance):
    """Invoices against the payments that follow them, less fees or a discount."""
    _, customers = draw_companies(chance, 400)
    entities = [
        (f"INV-{number}", chance.choice(customers), date(2024, 1, 1) + timedelta(chance.randrange(365)), amount)
        for number in chance.sample(range(10_000, 99_999), 5000)
        for amount in [round(chance.lognormvariate(6.5, 1.2), chance.choice((2, 2, -1))) + 10]
    ]

    def invoice(entity):
        number, customer, issued, amount = entity
        return {"Invoice no": number, "Customer": customer.name, "Issued": str(issued), "Total": f"€{amount:,.2f}"}

    def payment(entity):
        number, customer, issued, amount = entity
        paid = chance.choice((amount, amount, amount, amount * 0.98, amount - 1.5))
        return {
            "Buchungsdatum": f"{issued + timedelta(int(chance.expovariate(1 / 9))):%d.%m.%Y}",
            "Auftraggeber": informal_name(customer, chance).upper()[:22],
            "Referenz": chance.choice((number, number.replace("-", " "), "", "", "")),
            "Betrag": f"{paid:,.2f}".translate(str.maketrans(",.", ".,")),
        }

    return overlapping(entities, invoice, payment, chance, shared=0.7)


def products(chance, ranges=900):
    """Two shops' titles for goods that come in near-identical variants."""
    brands, entities = [coined_word(chance) for _ in range(ranges * 2 // 45)], []
    for _ in range(ranges):
        brand, good, price = chance.choice(brands), chance.choice(list(GOODS)), chance.uniform(20, 300)
        series = "".join(chance.choices(string.ascii_uppercase, k=2)) + f"-{chance.randint(10, 99)}"
        variants = [(step, size, colour) for step, size in enumerate(GOODS[good]) for colour in COLOURS]
        for step, size, colour in chance.sample(variants, chance.randint(1, 5)):
            entities.append((brand, good, f"{series}{step}{colour[::2].upper()[:2]}", size, colour, price * 1.2**step))

    def catalogue(entity):
        brand, good, model, size, colour, price = entity
        return {"title": f"{brand} {model} {good}, {size}, {colour}", "brand": brand, "price": f"{price:.2f}"}

    def marketplace(entity):
        brand, good, model, size, colour, price = entity
        details = [good, size.replace(" ", ""), chance.choice((colour, colour, ""))]
        details.append(chance.choice((model, model.replace("-", ""), "")))
        words = " ".join([brand.upper(), *chance.sample(details, 4), chance.choice(SALES_TALK)]).split()
        return {"product_name": " ".join(words)} | noisy(
            {"cost": f"${price * chance.uniform(0.85, 1.1):.2f}"}, chance, 0, 0.2
        )

    return overlapping(entities, catalogue, marketplace, chance, shared=0.5)
