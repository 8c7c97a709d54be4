from reviewapp.tables.reading import read_table
from reviewapp.workflow.sample import make_sample


def test_the_seed_decides_the_sample():
    assert make_sample(100) == make_sample(100)
    assert make_sample(100).left != make_sample(100, seed=2).left


def test_the_truth_pairs_the_same_people_one_to_one():
    sample = make_sample(400)
    left, right = ({row["id"]: row for row in table.to_pylist()} for table in (sample.left, sample.right))
    assert len(left) == len(right) == 400
    assert [len(set(ids)) for ids in zip(*sample.truth, strict=True)] == [280, 280]
    same_surname = sum(left[one]["last_name"] == right[other]["Surname"] for one, other in sample.truth)
    assert 0.6 * 280 < same_surname < 0.95 * 280


def test_the_written_files_read_back_unchanged(tmp_path):
    sample = make_sample(100)
    tables = [read_table(path).data.to_pylist() for path in sample.write(tmp_path)]
    assert tables == [sample.left.to_pylist(), sample.right.to_pylist()]
