"""Write generated linkage sets whose shapes differ from the public ones, for `accuracy` to score.

    python -m tests.benchmarks.unseen FOLDER [--seed N]

Each set is a folder of `left.csv`, `right.csv` (absent: deduplicate the left) and `truth.csv`.
"""

import argparse
import random
from collections import defaultdict
from itertools import combinations, product
from pathlib import Path

import pyarrow as pa

from reviewapp.tables.writing import write_table
from reviewapp.workflow.sample import make_sample
from tests.benchmarks import unseen_people, unseen_trade

# A generator takes a source of chance and returns one or two lists of (entity, row).
GENERATORS = {
    "german-people": unseen_people.german,
    "spanish-people": unseen_people.spanish,
    "russian-people": unseen_people.russian,
    "whole-names": unseen_people.whole_names,
    "aliases": unseen_people.aliases,
    "screening": unseen_people.screening,
    "many-to-one": unseen_people.many_to_one,
    "many-to-many": unseen_people.many_to_many,
    "large-clusters": unseen_people.large_clusters,
    "companies": unseen_trade.companies,
    "company-names": unseen_trade.company_names,
    "invoices": unseen_trade.invoices,
    "products": unseen_trade.products,
}


def write_set(folder, sides, chance):
    folder.mkdir(parents=True, exist_ok=True)
    ids = [defaultdict(list) for _ in sides]
    for name, records, ids_of in zip(("left", "right"), sides, ids, strict=False):
        rows = []
        for number, (entity, row) in enumerate(chance.sample(records, len(records))):
            rows.append({"id": f"{name[0].upper()}{number:06}"} | row)
            ids_of[entity].append(rows[-1]["id"])
        write_table(pa.Table.from_pylist(rows), folder / f"{name}.csv")
    if len(sides) == 1:
        write_truth(folder, [pair for cluster in ids[0].values() for pair in combinations(cluster, 2)])
    else:
        write_truth(folder, [pair for entity, ours in ids[0].items() for pair in product(ours, ids[1][entity])])


def write_truth(folder, pairs):
    left, right = zip(*sorted(pairs), strict=True)
    write_table(pa.table({"left_id": left, "right_id": right}), folder / "truth.csv")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    for name, generate in GENERATORS.items():
        chance = random.Random(f"{name} {arguments.seed}")
        write_set(arguments.folder / name, generate(chance), chance)
    sample, folder = make_sample(seed=arguments.seed), arguments.folder / "sample"
    folder.mkdir(exist_ok=True)
    sample.write(folder)
    write_truth(folder, sample.truth)


if __name__ == "__main__":
    main()
