import pandas as pd
import pytest

from reviewapp import Project, ReviewAppError
from reviewapp.text.mentions import Correction
from reviewapp.workflow import documents_correcting
from reviewapp.workflow.erase import Erasure
from reviewapp.workflow.showing import record_texts
from reviewapp.workflow.team_masking import set_masked
from reviewapp.workflow.team_packets import PacketPlan, make_packets
from tests import newsroom
from tests.newsroom import mention

RAMAN = mention("film.txt", "Priya Raman")
COMPOSER = mention("film.txt", "John Williams")


@pytest.fixture
def files(tmp_path):
    return newsroom.write(tmp_path)


@pytest.fixture
def project(tmp_path, files):
    with Project.from_documents(tmp_path / "news.review", *files, id_column="id") as made:
        made.match()
        yield made


def best_entries(project):
    return dict(project.links(best_guess=True).itertuples(index=False))


def held_by(project):
    """All the text of its records, ids, documents and corrections."""
    workspace = project.workspace
    sides = [(side.table.to_pydict(), side.ids.to_pylist()) for side in (workspace.left, workspace.right)]
    return repr(
        [sides, *(workspace.database.execute(f"SELECT * FROM {each}") for each in ("documents", "corrections"))]
    )


def entity_of(project, mention_id):
    [found] = [each for each in project.documents.new_entities().itertuples() if mention_id in each.mention_ids]
    return found


def test_context_tells_namesakes_apart_with_no_labels(project):
    entries = best_entries(project)
    assert entries[COMPOSER] == entries[mention("film.txt", "Williams")] == "composer"
    assert entries[mention("senate.txt", "John Williams")] == "senator"
    assert entries[mention("senate.txt", "NPA")] == "npa"
    assert RAMAN not in entries


def test_an_unreadable_document_is_listed_and_the_rest_go_on(project):
    assert project.documents.skipped().values.tolist() == [["empty.txt", "It is empty."]]


def test_exported_offsets_point_at_the_names(project, tmp_path):
    project.label(COMPOSER, "composer", "match", reviewer="ann")
    project.export(tmp_path / "out.csv", "mentions")
    rows = pd.read_csv(tmp_path / "out.csv", keep_default_na=False).set_index("id")
    assert all(project.documents.text(row.document)[row.start : row.end] == row.name for row in rows.itertuples())
    assert rows.loc[COMPOSER, ["entry_id", "link_status", "link_reviewer"]].tolist() == ["composer", "confirmed", "ann"]
    assert rows.entry_id[RAMAN] == "" and rows.new_entity[RAMAN].startswith("new-")


@pytest.mark.parametrize("kind", ["linked", "crosswalk", "unmatched", "entities", "merged", "pairs"])
def test_the_exports_of_tables_work_too(project, tmp_path, kind):
    assert project.export(tmp_path / "out.csv", kind, best_guess=True).rows > 0


def test_a_new_entity_is_confirmed_once_and_exported_as_a_row(project, tmp_path):
    raman = entity_of(project, RAMAN)
    assert (raman.documents, len(raman.mention_ids), raman.confirmed) == (2, 3, False)
    project.documents.confirm_new(raman.mention_ids)
    project.retrain()
    assert not set(project.next_pairs(100).left_id) & set(raman.mention_ids)
    project.export(tmp_path / "new.csv", "new-entries")
    rows = pd.read_csv(tmp_path / "new.csv", keep_default_na=False).set_index("id")
    assert list(rows.columns[:5]) == list(newsroom.TABLE.columns[1:])
    assert rows.loc[raman.id, ["name", "aliases", "status"]].tolist() == ["Priya Raman", "Raman", "confirmed"]


def test_a_mention_left_out_of_a_new_entity_stays_out_through_undo_and_redo(project):
    others = [each for each in entity_of(project, RAMAN).mention_ids if each != RAMAN]
    project.documents.confirm_new(others)
    project.undo()
    assert len(entity_of(project, RAMAN).mention_ids) == 3
    project.redo()
    assert list(entity_of(project, RAMAN).mention_ids) == [RAMAN]
    assert entity_of(project, others[0]).confirmed


def test_an_answer_carries_over_to_the_same_name_in_its_document(project):
    project.label(COMPOSER, "senator", "match")
    project.retrain()
    assert best_entries(project)[mention("film.txt", "Williams")] == "senator"


def test_an_entry_that_was_never_proposed_becomes_an_alias(project):
    trust = mention("film.txt", "Harbour Trust")
    project.label(trust, "quill", "match")
    project.retrain()
    pairs = project.pairs()
    assert "quill" in set(pairs[pairs.left_id == mention("harbour.txt", "Harbour Trust")].right_id)


def test_corrections_keep_the_answers_on_other_mentions(project):
    project.label(COMPOSER, "composer", "match")
    document, start, end = mention("film.txt", "violinists").split(":")
    project.documents.add(document, int(start), int(end), "ORG")
    project.documents.delete(RAMAN)
    ids = set(project.documents.mentions().id)
    assert mention("film.txt", "violinists") in ids & set(project.pairs().left_id) and RAMAN not in ids
    assert project.labels()[["left_id", "right_id"]].values.tolist() == [[COMPOSER, "composer"]]


@pytest.mark.parametrize("is_large", [False, True])
def test_an_added_mention_teaches_the_tagger(tmp_path, monkeypatch, is_large):
    if is_large:
        monkeypatch.setattr(documents_correcting, "QUICK_TO_TAG", 0)
    texts = {"a": "Ann Reed works for blue yonder these days.", "b": "He works for blue yonder too, like Ann Reed."}
    documents = pd.DataFrame({"id": list(texts), "text": list(texts.values())})
    with Project.from_documents(tmp_path / "p.review", documents) as project:
        assert "blue yonder" not in set(project.documents.mentions().name)
        project.documents.add("a", 19, 30, "ORG")
        assert documents_correcting.unlearned_corrections(project.workspace) == is_large
        if is_large:
            project.documents.retag()
        assert mention("b", "blue yonder", texts["b"]) in set(project.documents.mentions().id)


def test_without_a_table_mentions_are_grouped_and_answers_win(tmp_path, files):
    with Project.from_documents(tmp_path / "p.review", files[0]) as project:
        project.match()
        group = project.documents.mentions(best_guess=True).set_index("id").new_entity
        other, senator = mention("harbour.txt", "Priya Raman"), mention("senate.txt", "John Williams")
        assert group[RAMAN] == group[other] and group[COMPOSER] != group[senator]
        project.label(RAMAN, other, "nonmatch")
        project.label(COMPOSER, senator, "match")
        project.retrain()
        group = project.documents.mentions(best_guess=True).set_index("id").new_entity
        assert group[RAMAN] != group[other] and group[mention("film.txt", "Williams")] == group[senator]
        assert project.export(tmp_path / "new.csv", "new-entries", best_guess=True).rows == group.nunique()


def test_given_mentions_replace_tagging(tmp_path, files):
    given = pd.DataFrame({"document": ["film.txt"] * 2, "start": [13, 13], "end": [26, 26]})
    with Project.from_documents(tmp_path / "p.review", *files, mentions=given, id_column="id") as project:
        project.match()
        assert best_entries(project) == {COMPOSER: "composer"}
        with pytest.raises(ReviewAppError, match="give those of the new documents"):
            project.documents.add_documents(files[0])
        more = pd.DataFrame({"id": ["a"], "text": ["Ann Reed and Bo Li"]})
        assert project.documents.add_documents(more, mentions=[("a", 0, 8)]).mentions == 1
        with pytest.raises(ReviewAppError, match="no tagger"):
            project.documents.retag()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"mentions": [("film.txt", 5, 9999)]}, "not a stretch"),
        ({"mentions": [("other.txt", 0, 3)]}, "not among the documents"),
        ({"mentions": [("film.txt", "x", 3)]}, "whole numbers"),
        ({"mentions": pd.DataFrame({"doc": ["film.txt"]})}, "need the columns"),
        ({"mentions": []}, "No names"),
        ({"roles": {"nom": "name"}}, "no column “nom”"),
        ({"roles": {"name": "title"}}, "role is one of"),
    ],
)
def test_bad_input_is_named_and_leaves_no_project(tmp_path, files, options, message):
    with pytest.raises(ReviewAppError, match=message):
        Project.from_documents(tmp_path / "p.review", *files, **options)
    assert not list(tmp_path.glob("p.review*"))


def test_a_changed_role_takes_effect(project):
    project.documents.set_roles({"description": "ignore"})
    assert project.documents.roles["description"] == "ignore"
    assert "description" not in [each.name for each in project.workspace.model.fields]


def test_a_newer_table_links_the_new_entity_but_documents_cannot_be_refreshed(project):
    newer = pd.concat([newsroom.TABLE, pd.DataFrame([{"id": "raman", "name": "Priya Raman"}])]).fillna("")
    project.refresh(newer, "right", accept=True)
    assert best_entries(project)[RAMAN] == "raman"
    with pytest.raises(ReviewAppError, match="Documents cannot"):
        project.refresh(newer, "left")


def test_a_work_packet_holds_passages_but_no_documents(project, tmp_path):
    [path] = make_packets(project.workspace, tmp_path / "packets", PacketPlan(["bo"], pairs=2))
    with Project.open(path) as packet:
        pair = packet.next_pairs(1).iloc[0]
        assert any("«" in each.left for each in packet.explain(pair.left_id, pair.right_id).others)
        assert not packet.workspace.database.execute("SELECT * FROM documents")


@pytest.mark.parametrize(
    ("column", "secrets"),
    [("name", ["Raman", "Williams", "Ports Board"]), ("aliases", ["NPA"]), ("document", [".txt"])],
)
def test_a_column_left_out_of_a_packet_is_in_no_other(project, tmp_path, column, secrets):
    [path] = make_packets(project.workspace, tmp_path / "packets", PacketPlan(["bo"], pairs=99, leave_out=[column]))
    with Project.open(path) as packet:
        assert not [each for each in secrets if each in held_by(packet)]
    assert all(each in held_by(project) for each in secrets)


def test_a_mask_on_the_name_covers_the_passage(project):
    set_masked(project.workspace, ["name"])
    assert "Williams" not in repr(project.explain(COMPOSER, "composer"))
    with pytest.raises(ReviewAppError, match="part of each mention's id"):
        set_masked(project.workspace, ["document"])


def test_an_erased_mention_leaves_the_text_and_its_neighbours_passages(project):
    quill = mention("harbour.txt", "Tobias Quill", project.documents.text("harbour.txt"))
    project.label(quill, "npa", "nonmatch")
    project.label(COMPOSER, "composer", "match")
    project.erase("quill", "right")
    others = set(project.documents.mentions().id) - {quill}
    assert project.erase(quill, "left") == Erasure(rows=1, decisions=1, characters=12)
    assert "Quill" not in held_by(project) and b"Quill" not in project.workspace.path.read_bytes()
    assert project.labels().left_id.tolist() == [COMPOSER]
    project.documents.retag()
    assert set(project.documents.mentions().id) == others


@pytest.mark.parametrize("with_table", [True, False])
def test_an_erased_document_takes_its_history_with_it(tmp_path, files, with_table):
    with Project.from_documents(tmp_path / "p.review", *files[: 1 + with_table], id_column="id") as project:
        project.match()
        project.label(RAMAN, "quill" if with_table else mention("harbour.txt", "Priya Raman"), "match")
        project.documents.delete(RAMAN)
        assert project.erase("film.txt", "left").decisions == 1
        assert "film.txt" not in held_by(project) and "violinists" not in held_by(project)
        assert not [each for each in (b"film.txt", b"violinists") if each in project.workspace.path.read_bytes()]
        project.documents.retag()
        assert set(project.documents.mentions().document) == {"senate.txt", "harbour.txt"}
        project.erase("senate.txt", "left")
        for wanted, message in (("harbour.txt", "only names"), ("film.txt", "no document or mention")):
            with pytest.raises(ReviewAppError, match=message):
                project.erase(wanted, "left")


def test_added_documents_are_linked_and_the_answers_stay(project, files):
    project.label(COMPOSER, "senator", "match")
    (files[0] / "empty.txt").write_text("Mr Tobias Quill spoke.")
    (files[0] / "senate.txt").write_text("Rewritten by Ann Reed.")
    added = project.documents.add_documents(files[0])
    assert (added.documents, added.mentions, list(added.skipped)) == (1, 1, ["senate.txt"])
    assert best_entries(project)["empty.txt:3:15"] == "quill" and best_entries(project)[COMPOSER] == "senator"
    assert project.documents.skipped().source.tolist() == ["senate.txt"]
    assert project.documents.text("senate.txt") == newsroom.ARTICLES["senate.txt"]


def test_descriptions_and_pronouns_are_exported_with_their_entry(project, tmp_path):
    text = "Mr Tobias Quill spoke. He was brief."
    project.documents.add_documents(pd.DataFrame({"id": ["talk"], "text": [text]}))
    project.export(tmp_path / "out.csv", "references", best_guess=True)
    rows = pd.read_csv(tmp_path / "out.csv").set_index("text")
    assert rows.loc["He", ["start", "kind", "mention_id", "entry_id"]].tolist() == [23, "pronoun", "talk:3:15", "quill"]
    assert rows.entry_id["the senator"] == "senator"


def test_an_audit_asks_about_mentions(project):
    project.audit.draw(50, seed=1)
    asked = set(project.audit.next_pairs().left_id)
    assert asked and asked <= set(project.documents.mentions().id)


def test_the_report_and_the_model_hold_no_names(project, tmp_path):
    project.report(tmp_path / "report.html")
    assert "Williams" not in (tmp_path / "report.html").read_text() + project.workspace.scored.run.model


def test_exported_mentions_can_be_given_back_though_the_texts_hold_html(tmp_path):
    texts = pd.DataFrame({"text": ["<p>On Monday <b>Priya Raman</b> met Mr Tobias Quill.</p>"]})
    with Project.from_documents(tmp_path / "a.review", texts) as first:
        found = first.documents.mentions()
    with Project.from_documents(tmp_path / "b.review", texts, mentions=found) as second:
        assert list(second.documents.mentions().name) == ["Priya Raman", "Tobias Quill"]


def test_a_mentions_line_in_a_list_shows_its_name_document_and_words(project):
    [line] = record_texts(project.workspace, "left", [project.workspace.left.number_of(RAMAN)])
    assert line.startswith("Priya Raman · film.txt · …violinists, and «Priya Raman» of the Harbour")


def test_names_that_are_not_linked_yet_are_not_exported_as_new(project, tmp_path):
    documents_correcting.correct(project.workspace, [Correction("film.txt", 0, 3, "")], score=False)
    with pytest.raises(ReviewAppError, match="changed since they were linked"):
        project.export(tmp_path / "new.csv", "new-entries")
    project.retrain()
    assert project.export(tmp_path / "new.csv", "new-entries").rows
