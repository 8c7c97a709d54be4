"""The generated sets that `speed` runs on. Each is written once, to WORK_DIR/SHAPE-ROWS, and kept."""

import random
import subprocess
import sys

import numpy as np
import pandas as pd

from tests.benchmarks import unseen_trade
from tests.benchmarks.text_speed import made_up_words, zipf
from tests.benchmarks.unseen import write_set
from tests.benchmarks.unseen_noise import noisy

FILES = ("left", "right", "truth")
COLUMNS, WORDS_IN_TEXT, CLUSTER_SIZE, SCREENED = 60, 300, 250, 100
PEOPLE_IN_AN_ARTICLE, LATER = 4, 10
SENTENCES = (
    "The council heard from {0} {1}, who lives in {2}. The plan would cost more than it saves, {1} said.",
    "{0} {1} has run a shop in {2} for many years. It was closed for a week after the flood, and will open on Monday.",
    "Police in {2} have thanked {0} {1} for help with their inquiry. Nobody was hurt, and the road is open again.",
)


def generate(shared, work, shape, rows):
    """The set's folder."""

    def people(count):
        folder = generate(shared, work, "people", count)
        return [pd.read_csv(folder / f"{name}.csv", dtype=str, keep_default_na=False) for name in FILES]

    folder = work / f"{shape}-{rows}"
    if folder.exists():
        return folder
    unfinished = folder.with_suffix(".part")
    unfinished.mkdir(exist_ok=True)
    if shape == "people":
        subprocess.run([sys.executable, shared / "tools" / "make_people.py", str(rows), unfinished], check=True)
    elif shape == "titles":
        write_titles(unfinished, rows)
    elif shape == "documents":
        write_documents(unfinished, *people(rows)[:2])
    else:
        for name, table in zip(FILES, FROM_PEOPLE[shape](people, rows), strict=True):
            if table is not None:
                table.to_csv(unfinished / f"{name}.csv", index=False)
    return unfinished.rename(folder)


def write_titles(folder, rows):
    chance = random.Random(1)
    sides = unseen_trade.products(chance, ranges=rows // 2)
    titles = [[(entity, {"title": next(iter(row.values()))}) for entity, row in side[:rows]] for side in sides]
    write_set(folder, titles, chance)


def write_documents(folder, left, right):
    """A table of people, and a tenth as many articles, each about a few people of whom half are in the table."""
    chance = random.Random(1)
    table = left[["id", "town"]].assign(name=(left.first_name + " " + left.last_name).str.title())
    table.to_csv(folder / "table.csv", index=False)
    named = list(right[(right.first_name != "") & (right.last_name != "")].itertuples())

    def article():
        return " ".join(
            chance.choice(SENTENCES).format(*map(str.title, (each.first_name, each.last_name, each.town or "London")))
            for each in chance.sample(named, PEOPLE_IN_AN_ARTICLE)
        )

    articles = pd.DataFrame({"id": f"A{number}", "text": article()} for number in range(len(left) // 10 + LATER))
    articles[:-LATER].to_csv(folder / "articles.csv", index=False)
    articles[-LATER:].to_csv(folder / "later.csv", index=False)


def names(people, rows):
    """Nothing but a name, written surname first on the right."""
    left, right, truth = people(rows)
    return (
        left[["id"]].assign(name=(left.first_name + " " + left.last_name).str.strip()),
        right[["id"]].assign(name=(right.last_name + ", " + right.first_name).str.strip(", ")),
        truth,
    )


def with_column(left, right, truth, name, values, spoilt):
    """Add a column of `values`, two for each left row; a true partner gets its left row's value, from `spoilt`."""
    left[name], right[name] = values[: len(left)], values[len(left) :]
    partners = pd.Index(left.id).get_indexer(truth.left_id)
    right.loc[pd.Index(right.id).get_indexer(truth.right_id), name] = spoilt[partners]


def columns(people, rows):
    """People with a questionnaire's worth of answers, a tenth of them changed on the right."""
    (left, right, truth), chance = people(rows), np.random.default_rng(1)
    words = made_up_words(chance, 5000)
    draws = {
        "answer": lambda: chance.choice(["yes", "no", "sometimes", ""], 2 * rows),
        "code": lambda: np.char.add("K", chance.integers(100, 999, 2 * rows).astype(str)),
        "amount": lambda: chance.lognormal(5, 1, 2 * rows).round(2).astype(str),
        "date": lambda: (np.datetime64("2010-01-01") + chance.integers(5000, size=2 * rows)).astype(str),
        "label": lambda: chance.choice(words, 2 * rows),
    }
    for number in range(COLUMNS - left.shape[1]):
        kind, draw = list(draws.items())[number % len(draws)]
        values = draw()
        with_column(
            left, right, truth, f"{kind}_{number}", values, np.where(chance.random(2 * rows) < 0.1, draw(), values)
        )
    return left, right, truth


def text(people, rows):
    """A surname and a long note, with a third of its words changed on the right."""
    (left, right, truth), chance = people(rows), np.random.default_rng(1)
    left, right = left[["id", "last_name"]], right[["id", "last_name"]]
    drawn, other = zipf(chance, made_up_words(chance, 50_000), 2, 2 * rows, WORDS_IN_TEXT)
    changed = np.where(chance.random(drawn.shape) < 1 / 3, other, drawn)
    notes = [np.array([" ".join(row) for row in each], object) for each in (drawn, changed)]
    with_column(left, right, truth, "notes", *notes)
    return left, right, truth


def one_file(people, rows):
    left, right, truth = people(rows // 2)
    return pd.concat([left, right]), None, truth


def copied(rows, times):
    """`times` copies of each row under new ids, and the pairs that tie each copy to its row."""
    copies = rows.loc[rows.index.repeat(times)].reset_index(drop=True)
    ties = pd.DataFrame({"left_id": copies.id, "right_id": "C" + copies.index.astype(str)})
    return copies.assign(id=ties.right_id), ties


def identical(people, rows):
    """One file, a tenth of which is one row over and over."""
    left = people(rows)[0].head(rows - rows // 10)
    copies, truth = copied(left[(left != "").all(axis=1)].head(1), rows // 10)
    return pd.concat([left, copies]), None, truth


def clusters(people, rows):
    """One file in which everybody is written down hundreds of times, carelessly."""
    originals, chance = people(rows)[0].head(rows // CLUSTER_SIZE), random.Random(1)
    copies, truth = copied(originals, CLUSTER_SIZE - 1)
    careless = pd.DataFrame([noisy(row, chance) for row in copies.to_dict("records")]).assign(id=copies.id)
    return pd.concat([originals, careless]).sample(frac=1, random_state=1), None, truth


def screening(people, rows):
    """A short list against a long one."""
    register, listed, truth = people(rows)
    listed = listed.head(SCREENED)
    truth = truth[truth.right_id.isin(listed.id)]
    return listed, register, pd.DataFrame({"left_id": truth.right_id, "right_id": truth.left_id})


FROM_PEOPLE = {each.__name__: each for each in (names, columns, text, one_file, identical, clusters, screening)}
