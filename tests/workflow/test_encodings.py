"""A guessed encoding reaches a script's author, and its examples never reach the project file."""

import pytest

from reviewapp import GuessedEncodingWarning, Project
from reviewapp.tables.reading import ReadOptions

ROWS = "id,name,town\n" + "".join(f"{number},Ann Smith,Leeds\n" for number in range(3_000)) + "x,Wiśniewski,York\n"


@pytest.fixture
def polish(tmp_path):
    (tmp_path / "people.csv").write_bytes(ROWS.encode("cp1250"))
    return tmp_path / "people.csv"


@pytest.mark.filterwarnings("error::reviewapp.GuessedEncodingWarning")
def test_a_script_is_warned_until_it_names_the_encoding(polish, tmp_path):
    with pytest.warns(GuessedEncodingWarning, match="“Wiœniewski”"):
        project = Project.create(tmp_path / "people.review", polish, id_column="id")
    with project:
        assert "“Wiœniewski”" in project.findings()["left"][0]
        assert "“Wiœniewski”" in project.preview_refresh(polish).describe()
        with pytest.warns(GuessedEncodingWarning, match="“Wiœniewski”"):
            project.refresh(polish)
        assert project.refresh(polish, options=ReadOptions(encoding="cp1250")).preview.changed == 1
        assert not any("guess" in text for text in project.findings()["left"])


@pytest.mark.filterwarnings("ignore::reviewapp.GuessedEncodingWarning")
def test_a_record_that_served_as_an_example_can_be_erased(polish, tmp_path):
    with Project.create(tmp_path / "people.review", polish, id_column="id") as project:
        project.erase("x")
    assert b"niewski" not in project.path.read_bytes()
