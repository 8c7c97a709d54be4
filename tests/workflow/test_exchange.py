import json

import numpy as np
import pandas as pd
import pytest

from reviewapp import Project, ReviewAppError
from reviewapp.matching.settings import LinkType
from reviewapp.workflow.exchange_scores import as_weight

NAMES = ["Ann Lee", "Bo Chen", "Cy Diaz", "Di Eze"]


@pytest.fixture
def project(scored):
    return Project(scored({(0, 0): 0.0, (3, 3): 0.0}))


@pytest.fixture
def same_ids(tmp_path):
    """Both files number their records from 1."""
    for name in ("people", "claims"):
        pd.DataFrame({"id": [1, 2, 3, 4], "name": NAMES}).to_csv(tmp_path / f"{name}.csv", index=False)
    with Project.create(
        tmp_path / "p.review", tmp_path / "people.csv", tmp_path / "claims.csv", id_column="id"
    ) as made:
        yield made


def labels(project):
    return sorted(map(tuple, project.labels()[["left_id", "right_id", "verdict"]].to_numpy()))


def splink_labels(left_name, right_name):
    columns = ["source_dataset_l", "unique_id_l", "source_dataset_r", "unique_id_r", "clerical_match_score"]
    return pd.DataFrame([(right_name, 2, left_name, 1, 0.99), (left_name, 3, right_name, 4, 0.1)], columns=columns)


@pytest.mark.parametrize("link_type", [LinkType.ONE_TO_ONE, LinkType.CLUSTERS])
@pytest.mark.parametrize(("name", "form"), [("l.csv", None), ("l.xlsx", None), ("l.csv", "splink"), ("l.json", None)])
def test_labels_make_the_round_trip(scored, tmp_path, link_type, name, form):
    first, second = (Project(scored({(0, 3): 0.0}, link_type)) for _ in range(2))
    right = "L" if link_type is LinkType.CLUSTERS else "R"
    first.label("L0", f"{right}1", "match")
    first.label("L2", f"{right}3", "nonmatch")

    assert first.exchange.export_labels(tmp_path / name, form) == 2
    assert second.exchange.import_labels(tmp_path / name).imported == 2

    assert labels(second) == labels(first)
    assert second.exchange.import_labels(tmp_path / name).imported == 0
    assert (second.undo(), labels(second)) == (2, [])


def test_ids_that_look_like_formulas_make_the_round_trip(tmp_path):
    records = pd.DataFrame({"id": ["@ann", "-Bo", "=1", "007"], "name": NAMES})
    with Project.create(tmp_path / "p.review", records, id_column="id") as project:
        project.label("@ann", "-Bo", "match")
        project.label("=1", "007", "nonmatch")
        project.exchange.export_labels(tmp_path / "l.csv")

        assert project.exchange.import_labels(tmp_path / "l.csv").unchanged == 2


def test_splink_and_dedupe_get_no_doubtful_labels(project, tmp_path):
    project.label("L0", "R0", "unsure")
    project.label("L1", "R1", "match")

    project.exchange.export_labels(tmp_path / "l.csv", "splink", datasets=("a", "b"), id_name="unique_id")
    project.exchange.export_labels(tmp_path / "l.json")

    assert pd.read_csv(tmp_path / "l.csv").to_dict("records") == [
        {
            "unique_id_l": "L1",
            "unique_id_r": "R1",
            "source_dataset_l": "a",
            "source_dataset_r": "b",
            "clerical_match_score": 1,
        }
    ]
    records = [{"id": "L1", "name": "person 1"}, {"id": "R1", "name": "person 1"}]
    assert json.loads((tmp_path / "l.json").read_text()) == {
        "match": [{"__class__": "tuple", "__value__": records}],
        "distinct": [],
    }


def test_splinks_sides_are_told_apart_by_name_and_never_guessed(same_ids):
    with pytest.raises(ReviewAppError, match="which of them is the left"):
        same_ids.exchange.import_labels(splink_labels("b", "a"))

    same_ids.exchange.import_labels(splink_labels("people", "claims"))

    assert labels(same_ids) == [("1", "2", "match"), ("3", "4", "nonmatch")]
    assert same_ids.exchange.import_labels(splink_labels("b", "a"), left_dataset="b").unchanged == 2


def test_a_files_own_ids_are_not_taken_for_row_numbers(tmp_path):
    with Project.create(tmp_path / "p.review", pd.DataFrame({"unique_id": range(4), "name": NAMES})) as project:
        with pytest.raises(ReviewAppError, match="column “unique_id”"):
            project.exchange.import_labels(pd.DataFrame({"a": [1], "b": [2], "verdict": ["match"]}))

        project.label(1, 2, "match")
        project.exchange.export_labels(tmp_path / "own.csv")
        assert project.exchange.import_labels(tmp_path / "own.csv").unchanged == 1


def test_dedupes_cleaned_records_are_found_by_their_values_if_unique(scored, tmp_path):
    left = {"name": ["Ann  O'Lee", "Bo", "Bo"], "town": ["", "Ely", "Ely"]}
    project = Project(scored({(0, 0): 0.0}, left=left, right={"name": ["ANN", "Bob"], "town": ["Ayr", "Ely"]}))
    ann = [{"name": "ann o'lee", "town": None}, {"name": "ann", "town": "ayr"}]
    bo = [{"name": "bo", "town": "ely"}, {"name": "bob", "town": "ely"}]
    (tmp_path / "t.json").write_text(json.dumps({"match": [ann, bo], "distinct": []}))

    assert project.exchange.import_labels(tmp_path / "t.json").unknown == 1
    assert labels(project) == [("L0", "R0", "match")]


def test_an_imported_label_against_a_reviewers_is_a_dispute(project):
    project.label("L0", "R0", "match")

    project.exchange.import_labels(
        pd.DataFrame({"b": ["R0", "R1", "R2"], "a": ["L0", "L1", "L2"], "same": ["No", "Y", ""]})
    )

    assert labels(project) == [("L0", "R0", "disputed"), ("L1", "R1", "match")]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("l.csv", "a,b,c\nL0,R0,match\nL1,R1,maybe\n", "row 2"),
        ("l.csv", "a,b,c\nL0,R0,match\nL0,R0,nonmatch\n", "two verdicts"),
        ("l.csv", "a,b,c\nX0,R0,match\n", "same files"),
        ("l.csv", "a,b\nL0,R0\n", "three columns"),
        ("l.csv", "a,b,c,d\nL0,R0,1,1\n", "no column “verdict”"),
        ("l.json", "[1]", "not a dedupe training file"),
        ("l.json", '{"match": [[1, 2]], "distinct": []}', "not a dedupe training file"),
    ],
)
def test_bad_labels_are_refused_whole(project, tmp_path, name, text, message):
    (tmp_path / name).write_text(text)

    with pytest.raises(ReviewAppError, match=message):
        project.exchange.import_labels(tmp_path / name)
    assert labels(project) == []


def test_scores_become_weights():
    assert as_weight(np.array([0.0, 0.5, 0.8, 1.0]), "score", None) == pytest.approx([-100, 0, 2, 100])
    assert as_weight(np.array([80.0]), "score", "percent") == pytest.approx([2])
    assert as_weight(np.array([0.5]), "match_weight", None) == pytest.approx([0.5])
    with pytest.raises(ReviewAppError, match="percent or weight"):
        as_weight(np.array([80.0]), "score", None)


def test_splinks_predictions_are_reviewed_and_retrained_on(matched, sample, tmp_path):
    project = Project(matched)
    true = sorted(sample.truth)[:60]
    false = [(left, true[place - 1][1]) for place, (left, _) in enumerate(true)]
    weights = np.concatenate([np.linspace(-1, 12, 60), np.linspace(-12, 1, 60)])
    predictions = pd.DataFrame(true + false, columns=["id_r", "id_l"]).assign(
        match_weight=weights, match_probability=0.5, source_dataset_l="a", source_dataset_r="b"
    )
    (tmp_path / "spark").mkdir()
    predictions[:50].to_parquet(tmp_path / "spark" / "part-0.parquet")
    predictions[50:].to_parquet(tmp_path / "spark" / "part-1.parquet")
    predictions[:0].to_parquet(tmp_path / "spark" / "part-2.parquet")
    (tmp_path / "spark" / "_SUCCESS").touch()

    assert project.exchange.import_scores(tmp_path / "spark").imported == 120

    scores = project.pairs().set_index(["left_id", "right_id"]).weight
    assert np.isclose(scores.loc[true + false], weights, atol=1e-4).mean() > 0.9  # possible relatives are held back
    for pair in project.next_pairs(20).itertuples():
        project.label(pair.left_id, pair.right_id, "match" if (pair.left_id, pair.right_id) in true else "nonmatch")
    project.retrain()
    assert (len(project.pairs()), matched.model.answers) == (120, 20)
    assert len(set(map(tuple, project.links(best_guess=True).to_numpy())) ^ set(true)) <= 1

    project.exchange.forget_scores()
    assert len(project.pairs()) > 120
