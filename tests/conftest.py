import shutil

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import settings

from reviewapp.matching.results import Agreement, FieldModel, Level, Model, Result, Scores
from reviewapp.matching.settings import Columns, Field, LinkType
from reviewapp.tables.kinds import Kind
from reviewapp.workflow import scoring
from reviewapp.workflow.creating import Source, create, create_from_sides
from reviewapp.workflow.identifying import make_side
from reviewapp.workflow.sample import make_sample
from reviewapp.workflow.workspace import Workspace

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def sample():
    return make_sample(rows=300)


@pytest.fixture(scope="session")
def sample_files(sample, tmp_path_factory):
    """(left.csv, right.csv), with the id column `id`. Shared between tests: do not change them."""
    return sample.write(tmp_path_factory.mktemp("sample"))


@pytest.fixture(scope="session")
def _matched_once(sample_files, tmp_path_factory):
    path = tmp_path_factory.mktemp("matched") / "sample.review"
    with create(path, *(Source(each, "id") for each in sample_files)) as workspace:
        scoring.match(workspace)
    return path


@pytest.fixture
def matched_path(_matched_once, tmp_path):
    """This test's own copy of the matched sample."""
    return shutil.copy(_matched_once, tmp_path / "sample.review")


@pytest.fixture
def matched(matched_path):
    with Workspace.open(matched_path, reviewer="ann") as workspace:
        yield workspace


@pytest.fixture
def scored(tmp_path):
    """Makes a project with chosen scores, for stories that must not depend on the matcher.

    `scored({(0, 0): 5.0, (0, 1): 1.0})` has records L0, L1, ... and R0, R1, ...; the pair nearest even odds is
    asked first. `left` and `right` give columns of the test's own, of which those called "name" are compared.
    """
    made = []

    def make(weights, link_type=LinkType.ONE_TO_ONE, left=None, right=None):
        count = 2 + max(max(pair) for pair in weights)
        sides = [_side("L", left, count), None if link_type is LinkType.CLUSTERS else _side("R", right, count)]
        made.append(create_from_sides(tmp_path / f"scored{len(made)}.review", *sides))
        made[-1].reviewer = "ann"
        scoring.save_result(made[-1], _result(made[-1], weights, link_type))
        return made[-1]

    yield make
    for workspace in made:
        workspace.close()


def _side(letter, columns, count):
    columns = columns or {"name": [f"person {number}" for number in range(count)]}
    ids = [f"{letter}{number}" for number in range(len(columns["name"]))]
    return make_side(pa.table({"id": ids, **columns}), f"{letter}.csv", "id")


def _result(workspace, weights, link_type):
    ranked = sorted(weights, key=weights.get, reverse=True)
    left, right = np.array(ranked, np.int32).T
    weight = np.array([weights[pair] for pair in ranked], np.float32)
    same = np.array([[workspace.left.values(a)["name"] == workspace.right.values(b)["name"]] for a, b in ranked])
    flags = np.zeros(len(ranked), np.uint8)
    explanation = same.astype(np.uint8), np.where(same, 6, -3).astype(np.float16), 2 * same.astype(np.uint16)
    levels = Level("differs", Agreement.DIFFERENT, 0.1, 0.8, -3.0), Level("agrees", Agreement.SAME, 0.9, 0.01, 6.0)
    records = len(workspace.left), 0 if workspace.one_file else len(workspace.right)
    return Result(
        Scores(left, right, weight, -np.abs(weight), flags, *explanation),
        Model((FieldModel("name", levels),), link_type, "The test chose the scores.", -4.0, records, len(ranked)),
        (Field("name", Kind.NAME, Columns(("name",)), Columns(("name",))),),
    )
