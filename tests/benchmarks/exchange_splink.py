"""Splink's half of `exchange_peers`: train on our labels, score them, and write predictions and labels back."""

import json
from pathlib import Path

import duckdb
import splink.comparison_library as comparisons
from splink import DuckDBAPI, Linker, SettingsCreator, block_on


def main():
    connection = duckdb.connect()
    api = DuckDBAPI(connection)
    names = [name for name in ("people", "claims") if Path(f"{name}.csv").exists()]
    for name in (*names, "labels"):
        connection.read_csv(f"{name}.csv", header=True).create(name)
    settings = SettingsCreator(
        link_type="link_only" if len(names) == 2 else "dedupe_only",
        unique_id_column_name="id",
        probability_two_random_records_match=0.001,
        comparisons=[comparisons.JaroWinklerAtThresholds(name) for name in ("first_name", "last_name", "address")],
        blocking_rules_to_generate_predictions=[block_on("last_name"), block_on("postcode")],
    )
    linker = Linker([api.register(name, dataset_display_name=name) for name in names], settings)
    labels = linker.table_management.register_labels_table(api.register("labels"))
    linker.training.estimate_u_using_random_sampling(max_pairs=1e5, seed=1)
    linker.training.estimate_parameters_using_expectation_maximisation(block_on("postcode"))

    predictions = connection.table(linker.inference.predict().physical_name)
    predictions.write_csv("predictions.csv")
    predictions.write_parquet("predictions.parquet")

    scored = linker.evaluation.accuracy_analysis_from_labels_table(labels, output_type="table")
    [(matches, nonmatches)] = connection.table(scored.physical_name).project("p, n").distinct().fetchall()
    # At one extreme threshold or the other every label is an error, and so comes back as Splink itself lays it out.
    errors = [
        linker.evaluation.prediction_errors_from_labels_table(labels, threshold_match_probability=threshold)
        for threshold in (1e-300, 1 - 1e-15)
    ]
    first, second = (connection.table(each.physical_name) for each in errors)
    first.union(second).write_csv("splink_labels.csv")
    print(json.dumps({"matches": matches, "nonmatches": nonmatches}))


if __name__ == "__main__":
    main()
