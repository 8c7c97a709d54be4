import pytest

from reviewapp import Project
from reviewapp.store.documents import read_corrections
from reviewapp.workflow.documents_correcting import unlearned_corrections
from tests import newsroom
from tests.newsroom import mention

COMPOSER = mention("film.txt", "John Williams")
SENATOR = mention("senate.txt", "John Williams")


@pytest.fixture
def project(tmp_path):
    with Project.from_documents(tmp_path / "news.review", *newsroom.write(tmp_path), id_column="id") as made:
        made.match()
        yield made


def state(project):
    workspace = project.workspace
    answers = sorted(project.labels()[["left_id", "right_id"]].itertuples(index=False))
    corrections = read_corrections(workspace.database), unlearned_corrections(workspace)
    return workspace.left.table.to_pydict(), workspace.left.keys.tolist(), answers, corrections


def test_corrections_and_answers_are_taken_back_and_made_again_in_order(project):
    steps = [
        lambda: project.label(COMPOSER, "composer", "match"),
        lambda: project.documents.delete(COMPOSER),
        lambda: project.documents.add("film.txt", 4, 26),
        lambda: project.label("film.txt:4:26", "senator", "match"),
        lambda: project.documents.add("film.txt", 4, 26, "ORG"),
        lambda: project.label(SENATOR, "senator", "match"),
    ]
    states = [state(project)]
    for step in steps:
        step()
        states.append(state(project))
    for expected in reversed(states[:-1]):
        assert project.undo() == 1 and state(project) == expected
    assert project.undo() == 0
    for expected in states[1:]:
        assert project.redo() == 1 and state(project) == expected
    assert project.redo() == 0


def test_a_mention_that_comes_back_has_its_link_again(project):
    project.label(COMPOSER, "senator", "match")
    project.documents.delete(COMPOSER)
    project.undo()
    assert project.documents.mentions().set_index("id").entry_id[COMPOSER] == "senator"


def test_a_new_answer_ends_what_redo_could_make_again(project):
    project.documents.delete(COMPOSER)
    project.undo()
    project.label(COMPOSER, "composer", "match")
    assert project.redo() == 0


def test_only_its_maker_takes_a_correction_back_even_after_closing(project, tmp_path):
    project.documents.delete(COMPOSER)
    with Project.open(tmp_path / "news.review", reviewer="another") as theirs:
        assert theirs.undo() == 0
    with Project.open(tmp_path / "news.review") as own:
        assert own.undo() == 1 and COMPOSER in set(own.documents.mentions().id)


def test_undo_never_brings_back_what_was_erased(project):
    project.documents.delete(COMPOSER)
    project.erase("film.txt", "left")
    assert project.undo() == 0
    assert "film.txt" not in repr(project.workspace.database.execute("SELECT value FROM facts"))
