import pytest

from reviewapp import Project, ReviewAppError


@pytest.mark.parametrize(
    ("method", "options", "message"),
    [
        ("export", {"colour": "red"}, "Choose from: rows, side, best_guess"),
        ("export", {"kind": 3}, "linked, crosswalk"),
        ("export", {"best_guess": "no"}, "True or False"),
        ("export", {"rules": "longest"}, "a dict from column names to one of most-common"),
        ("export", {"date_column": ["born"]}, "a column's name"),
        ("export", {"progress": print}, "Progress"),
        ("pairs", {"colour": "red"}, "Choose from: zone, text"),
        ("pairs", {"zone": 7}, "nonlink, possible, link"),
        ("pairs", {"text": 7}, "must be text"),
        ("pairs", {"min_weight": "high"}, "a number"),
        ("pairs", {"sort": None}, "weight, doubt"),
        ("pairs", {"agreement": {"name": "same"}}, "missing, different"),
        ("pairs", {"agreement": ("name", "same")}, "missing, different"),
        ("links", {"best_guess": "no"}, "True or False"),
        ("refresh", {"colour": "red"}, "Choose from: add, options"),
        ("refresh", {"add": "no"}, "True or False"),
        ("refresh", {"accept": "no"}, "True or False"),
        ("refresh", {"options": {"separator": ";"}}, "ReadOptions"),
        ("configure", {"colour": "red"}, "fields, link_type"),
        ("configure", {"link_type": 3}, "one-to-one"),
        ("configure", {"learned_distance": "no"}, "boolean"),
        ("configure", {"rules": {1, 2}}, "rules"),
    ],
)
def test_a_bad_option_is_refused_with_the_choices(scored, tmp_path, method, options, message):
    project, file = Project(scored({(0, 0): 5.0})), tmp_path / "file.csv"
    leading = {"export": [file], "refresh": [file, "left"]}.get(method, [])
    with pytest.raises(ReviewAppError, match=message):
        getattr(project, method)(*leading, **options)
    assert not file.exists()
