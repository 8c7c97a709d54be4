"""dedupe's half of `exchange_peers`: train on our training file, and write it back as dedupe's recipes would."""

import csv
import json
from pathlib import Path

import dedupe


def read(path):
    with path.open(newline="", encoding="utf-8") as file:
        return {row["id"]: {name: value or None for name, value in row.items()} for row in csv.DictReader(file)}


def cleaned(record):
    return {name: value and value.lower() for name, value in record.items() if name != "id"}


def main():
    tables = [read(path) for path in (Path("people.csv"), Path("claims.csv")) if path.exists()]
    fields = [dedupe.variables.String(name, has_missing=True) for name in ("first_name", "last_name", "address")]
    matcher = (dedupe.RecordLink if len(tables) == 2 else dedupe.Dedupe)(fields, num_cores=0, in_memory=True)
    with Path("training.json").open() as file:
        matcher.prepare_training(*tables, training_file=file)
    matcher.train(index_predicates=False)

    labelled = matcher.training_pairs
    with Path("dedupe.json").open("w") as file:
        dedupe.write_training({key: [tuple(map(cleaned, pair)) for pair in labelled[key]] for key in labelled}, file)
    print(json.dumps({key: len(pairs) for key, pairs in labelled.items()}))


if __name__ == "__main__":
    main()
