import pytest

from reviewapp import InputError, Project


def test_a_partner_that_was_never_proposed_is_found_from_either_side_and_can_be_labelled(scored):
    project = Project(scored({(0, 0): 5.0}, right={"name": ["Ann Lee", "Bo Lee", "Cy Fox"]}))
    found = project.find_partners("L0", "lee")
    assert (list(found.right_id), list(found.weight.isna())) == (["R0", "R1"], [False, True])
    project.label("L0", "R1", "match")
    [row] = project.find_partners("R1", "person 0", side="right").itertuples()
    assert (row.left_id, row.right_id, row.verdict, row.record) == ("L0", "R1", "match", "person 0")
    assert list(project.find_partners("L0", "nobody")) == list(found)
    with pytest.raises(InputError, match=r"left.*right"):
        project.find_partners("L0", "lee", side="both")


def test_neighbours_are_the_others_at_the_address(matched, sample):
    people = sample.left.to_pandas().query("address != ''")
    first, *others = max((list(ids) for _, ids in people.groupby(["address", "postcode"]).id), key=len)
    found = Project(matched).neighbours(first, sample.right["id"][0].as_py())
    assert others
    assert set(found.query("side == 'left'").id) == set(others)


def test_the_weights_are_the_models_with_agreement_first(scored):
    project = Project(scored({(0, 0): 5.0}))
    assert project.weights().to_numpy().tolist() == [
        ["name", "agrees", 0.9, 0.01, 6],
        ["name", "differs", 0.1, 0.8, -3],
    ]
    assert list(project.cheap_edits()) == ["field", "edit"]
