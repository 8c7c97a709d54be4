import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication

from reviewapp.gui.commands import Command
from reviewapp.gui.wording import last_step
from reviewapp.matching.results import Flag, pair_keys
from reviewapp.matching.settings import LinkType
from reviewapp.matching.zones import Zone
from reviewapp.store.decisions import READ_TOGETHER
from reviewapp.store.runs import latest_run_number
from reviewapp.workflow import deciding, scoring, team_masking
from reviewapp.workflow.deciding import pairs_at
from reviewapp.workflow.queue import Order, upcoming
from reviewapp.workflow.showing import PairRow
from reviewapp.workflow.workspace import Workspace
from tests.gui.driving import (
    SMALL_SCREEN,
    choose,
    click,
    dialog_of,
    named,
    press,
    settle,
    spin,
    type_text,
    visit,
    wait_until,
    words_on,
)

THREE = {(0, 0): 0.5, (1, 1): 1.0, (2, 2): 2.0}


@pytest.fixture
def reviewing(open_window, scored):
    def open_on(*arguments, **columns):
        window = open_window(scored(*arguments, **columns).path)
        window.project.desk.set_learning(False)  # or the matcher's own scores would order the queue
        return window

    return open_on


def on_screen(window):
    detail = window.project.page.detail
    return detail.row.pair if detail else None


def on_disk(window):
    with Workspace.open(window.project.desk.workspace.path) as workspace:
        return {keys: standing.verdict for keys, standing in workspace.ledger.standing.items()}


def listed(window):
    items = window.project.page.list.items
    return [items.item(row).first for row in range(items.count)]


def sheet_text(window):
    return named(window, "The two records").accessibleDescription()


def test_each_key_is_on_disk_at_once_and_the_last_finishes(reviewing):
    window = reviewing(THREE)
    press(window, "Y")
    assert on_disk(window) == {(0, 0): "match"}
    press(window, "N", "U")
    assert on_disk(window) == {(0, 0): "match", (1, 1): "nonmatch", (2, 2): "unsure"}
    assert "Every pair is answered" in words_on(window)
    press(window, "Y", "Ctrl+Z")
    assert on_screen(window) == (2, 2)
    press(window, "Ctrl+Z", "Ctrl+Z", "Ctrl+Z", "Ctrl+Y")
    assert on_disk(window) == {(0, 0): "match"}


def test_a_held_key_answers_once_even_where_qt_misses_the_repeat(reviewing):
    window = reviewing(THREE)

    def is_kept_from_shortcuts(kind, timestamp):
        event = QKeyEvent(kind, Qt.Key.Key_Y, Qt.KeyboardModifier.NoModifier, "y")
        event.setTimestamp(timestamp)
        event.ignore()
        QApplication.sendEvent(window.windowHandle(), event)
        return event.isAccepted()

    assert not window.commands.actions[Command.MATCH].autoRepeat()
    is_kept_from_shortcuts(QEvent.Type.KeyRelease, 1000)
    assert is_kept_from_shortcuts(QEvent.Type.ShortcutOverride, 1000)
    assert not is_kept_from_shortcuts(QEvent.Type.ShortcutOverride, 1060)


def test_typing_a_note_decides_nothing_and_the_note_goes_with_one_answer(reviewing):
    window = reviewing(THREE)
    press(window, "T")
    type_text(window, "yes, 1 nun")
    choose(named(window, "Reason"), "Twins")
    assert on_disk(window) == {}
    press(window, "N", "Y")
    first, second = window.project.desk.workspace.ledger.decisions
    assert (first.note, first.reason, second.note, second.reason) == ("yes, 1 nun", "twins", "", "")


def test_a_skipped_pair_comes_round_again(reviewing):
    window = reviewing(THREE)
    press(window, "S", "Y", "Y")
    assert on_screen(window) == (0, 0)


def test_the_other_order_clears_the_possible_links_likeliest_first(reviewing):
    window = reviewing(THREE | {(3, 3): -20.0})
    press(window, "O")
    assert on_screen(window) == (2, 2)
    press(window, "Y", "Y", "Y")
    assert "No possible link is left" in words_on(window)
    click(window, "Check more pairs")
    assert on_screen(window) == (3, 3)


def test_a_rival_is_picked_by_its_number_or_all_are_refused(reviewing):
    window = reviewing({(0, 0): 0.1, (0, 1): -1.0, (2, 2): 1.5, (2, 3): -2.0})
    press(window, "1")
    assert on_disk(window) == {(0, 1): "match"}
    press(window, "0")
    assert on_disk(window) == {(0, 1): "match", (2, 2): "nonmatch", (2, 3): "nonmatch"}


def test_a_partner_that_was_never_proposed_is_found_and_linked(reviewing):
    window = reviewing(THREE)
    press(window, "F")
    type_text(window, "person 3")
    press(window, "Return", "Return")
    assert "Never proposed" in words_on(window)
    press(window, "Y")
    assert on_disk(window) == {(0, 3): "match"}


def test_a_second_partner_offers_to_move_the_link_and_the_loser_returns(reviewing):
    window = reviewing({(0, 0): 0.1, (0, 1): -1.0, (1, 0): -2.0})
    press(window, "Y", "J")
    window.project.desk.show_pair(0, 1)
    press(window, "Y")
    assert on_disk(window) == {(0, 0): "match"}
    click(dialog_of(window), "Move the link")
    assert on_disk(window) == {(0, 1): "match"}
    press(window, "Q")
    assert on_screen(window) == (1, 0)


def test_a_contradiction_is_shown_for_the_reviewer_to_settle(reviewing):
    window = reviewing({(0, 1): 0.1, (1, 2): 0.2, (0, 2): 0.3}, LinkType.CLUSTERS)
    press(window, "Y", "Y")
    window.project.desk.show_pair(0, 2)
    press(window, "N")
    dialog = dialog_of(window)
    click(dialog, "Take back")
    assert "Select a row" in words_on(dialog)
    earlier = named(dialog, "Earlier answers")
    earlier.selectRow([each.pair for each in earlier.pairs].index((1, 2)))
    click(dialog, "Take back")
    assert on_disk(window) == {(0, 1): "match", (0, 2): "nonmatch"}


def test_a_conflict_that_was_written_elsewhere_is_pointed_out(open_window, scored):
    workspace = scored({(0, 0): 0.1, (0, 1): -1.0})
    deciding.decide(workspace, [deciding.Entry(pair, "match") for pair in ((0, 0), (0, 1))])
    window = open_window(workspace.path)
    click(window, "Settle")
    named(dialog_of(window), "Earlier answers").selectRow(0)
    click(dialog_of(window), "Take back")
    assert len(on_disk(window)) == 1
    assert "conflict" not in words_on(window)


def test_a_bulk_answer_leaves_answered_pairs_alone_and_one_undo_takes_it_back(reviewing):
    window = reviewing(THREE)
    press(window, "Y", "Ctrl+B")
    choose(named(dialog_of(window), "Answer"), "Non-match")
    assert "1 already answered" in words_on(dialog_of(window))
    click(dialog_of(window), "Decide 2 pairs")
    assert on_disk(window) == {(0, 0): "match", (1, 1): "nonmatch", (2, 2): "nonmatch"}
    press(window, "Ctrl+Z")
    assert on_disk(window) == {(0, 0): "match"}


def test_the_worker_gives_takes_back_and_repeats_a_large_bulk_answer(reviewing):
    count = READ_TOGETHER + 1
    window = reviewing({(number, number): 1.0 for number in range(count)})
    press(window, "Ctrl+B")
    choose(named(dialog_of(window), "Answer"), "Non-match")
    click(dialog_of(window), "Decide")
    settle(window)
    for key, answered in (("Ctrl+Z", 0), ("Ctrl+Y", count)):
        press(window, key)
        assert window.jobs.blocker
        settle(window)
        assert len(window.project.desk.workspace.answers) == len(on_disk(window)) == answered
        assert (on_screen(window) is None) == bool(answered)


def test_the_list_is_searched_sorted_filtered_and_followed(reviewing):
    window = reviewing(THREE | {(3, 3): 30.0, (4, 1): -30.0})
    assert listed(window) == ["person 2", "person 1", "person 0"]
    choose(named(window, "Order of the list"), "First record, A to Z")
    assert listed(window) == ["person 0", "person 1", "person 2"]
    press(window, "J", "N")
    assert (on_disk(window), on_screen(window)) == ({(1, 1): "nonmatch"}, (2, 2))
    click(window, "All")
    press(window, "Ctrl+Shift+F")
    choose(named(dialog_of(window), "name"), "≠ Differs")
    click(dialog_of(window), "Filter")
    assert listed(window) == ["person 4"]
    press(window, "Ctrl+Shift+F")
    click(dialog_of(window), "Clear all filters")
    press(window, "/")
    type_text(window, "L3")
    wait_until(lambda: listed(window) == ["person 3"])
    press(window, "Return")
    assert on_screen(window) == (3, 3)


def test_an_answer_is_changed_from_the_history(reviewing):
    window = reviewing(THREE)
    press(window, "Y", "Y")
    history = visit(window, "History")
    press(window, "Down", "Return", "N")
    assert on_disk(window) == {(0, 0): "nonmatch", (1, 1): "match"}
    visit(window, "History")
    click(history, "Include answers")
    assert [row[2] for row in history.table.rows] == ["✕ Non-match", "✓ Match", "✓ Match (replaced)"]


def test_the_evidence_is_in_words_until_scores_are_hidden(reviewing):
    window = reviewing(THREE)
    assert "agrees, and is rare" in sheet_text(window)
    press(window, "Ctrl+Shift+H")
    assert "agrees" not in sheet_text(window)
    assert "%" not in words_on(window) + sheet_text(window) + window.project.page.list.items.item(0).badge


def test_on_a_small_screen_the_lists_give_way_to_the_pair(reviewing):
    window = reviewing(THREE)
    page = window.project.page
    window.resize(900, 480)
    spin()
    assert page.list.isHidden()
    assert page.width() <= page.parentWidget().width()
    assert page.card.height() > 2 * page.related.height()
    press(window, "F")
    assert page.related.found.viewport().height() > 2 * page.fontMetrics().height()
    window.resize(*SMALL_SCREEN)
    spin()
    assert page.list.isVisible()


def test_values_stay_plain_text_in_any_script(reviewing):
    names = ["<b>x</b> & =1+1", "𠮷田 محمد\nИванов", "long " * 50_000]
    window = reviewing({(0, 1): 0.1, (2, 2): 1.0}, left={"name": names}, right={"name": names})
    assert names[0] in sheet_text(window)
    assert names[1] in sheet_text(window)
    press(window, "N")
    assert "more characters" in sheet_text(window)
    assert not window.grab().isNull()


def test_masked_values_show_only_after_a_reveal_and_only_for_that_pair(open_window, scored):
    workspace = scored(THREE)
    team_masking.set_masked(workspace, ["name"])
    window = open_window(workspace.path)
    assert "person" not in sheet_text(window) + "".join(listed(window))
    press(window, "E")
    assert "person 0" in sheet_text(window)
    press(window, "Y")
    assert "person" not in sheet_text(window)


def test_a_retrain_moves_neither_the_pair_nor_a_half_typed_note_and_loses_no_answer(window):
    workspace = window.project.desk.workspace
    first_run = workspace.scoring.run.number
    press(window, *["N"] * 20, "Ctrl+Z", "U")
    assert window.project.desk.is_scoring
    pair, rivals = on_screen(window), window.project.page.related.rivals.pairs
    press(window, "T")
    type_text(window, "half")
    settle(window)
    assert workspace.scoring.run.number > first_run
    assert (on_screen(window), window.project.page.related.rivals.pairs) == (pair, rivals)
    press(window, "Return", "N")
    spin()
    assert workspace.standing(pair).decision.note == "half"
    assert sorted(on_disk(window).values()) == ["nonmatch"] * 20 + ["unsure"]


def test_each_answer_reorders_the_queue_without_saving_a_model_or_moving_the_pair(window):
    workspace = window.project.desk.workspace
    first_run, saved_order = workspace.scoring.run.number, pairs_at(workspace, upcoming(workspace, 20))
    press(window, "N", "N", "N")
    pair = on_screen(window)
    assert window.jobs.running and not window.jobs.shown
    settle(window)
    assert (on_screen(window), latest_run_number(workspace.database)) == (pair, first_run)
    newer_order = pairs_at(workspace, scoring.rerank(workspace, Order.TEACH).indexes)
    assert newer_order[:10] != saved_order[3:13]
    for expected in [each for each in newer_order if each != pair][:10]:
        press(window, "S")
        assert on_screen(window) == expected


def test_a_retrain_on_only_unsure_answers_changes_no_score_and_asks_none_of_them_again(window):
    workspace = window.project.desk.workspace

    def weights():
        scores = workspace.scores
        return dict(zip(pair_keys(scores.left, scores.right).tolist(), scores.weight.tolist(), strict=True))

    first_run, before = workspace.scoring.run.number, weights()
    press(window, *["U"] * 5, "Ctrl+R")
    settle(window)
    assert workspace.scoring.run.number > first_run
    assert {key: weight for key, weight in weights().items() if key in before} == pytest.approx(before, abs=0.01)
    press(window, "U")
    assert list(on_disk(window).values()) == ["unsure"] * 6


@pytest.mark.parametrize(
    ("flags", "zone", "step", "words"),
    [
        (Flag.TWINS, Zone.POSSIBLE, -20, "Held back for review: they may be twins"),
        (Flag.PARENT_CHILD | Flag.TIE, Zone.POSSIBLE, -20, "parent and child, and another record fits as well"),
        (Flag.TWINS, Zone.NONLINK, -20, "as a whole"),
        (Flag.TIE, Zone.POSSIBLE, 3, "as a whole"),
        (Flag(0), Zone.POSSIBLE, -20, "as a whole"),
    ],
)
def test_the_last_step_names_the_safeguard_that_held_a_pair_back(flags, zone, step, words):
    assert words in last_step(PairRow((0, 0), "L0", "R0", "", "", None, False, 2.0, 0.8, zone, flags), step)
