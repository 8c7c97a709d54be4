"""The edits that recur among matching strings, and the cheap ones in plain words.

Both are saved with a model, so neither may give a record's value away. An edit counts only when it is seen in several
pairs that share no string, and a dropped run is named only when it is a few letters of a longer word.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import geometric_mean
from typing import Self

from rapidfuzz.distance import Levenshtein

from reviewapp.similarity.edit_model import EditModel, is_single_edit

MIN_PAIRS = 3
_LONGEST_RUN = 4
_SHORTEST_STEM = 2  # what must be left of a word, so that "smith" against "s" names nothing
_CHEAP_LIFT = 1.5
_DESCRIBED = 5


@dataclass(frozen=True)
class CommonEdits:
    """Each maps an edit to the number of pairs that show it."""

    single: Counter[str]  # keys as in `EditModel.lifts`
    runs: Counter[str]  # what is dropped in one piece

    @classmethod
    def of(cls, pairs: Sequence[tuple[str, str]]) -> Self:
        single = _recurring(pairs, [set(filter(is_single_edit, _single_edits(*pair))) for pair in pairs])
        runs = _recurring(pairs, [{*_dropped_runs(*pair), *_dropped_runs(*pair[::-1])} for pair in pairs])
        words = {word for pair in pairs for text in pair for word in text.split()}
        return cls(single, Counter({run: count for run, count in runs.items() if len(run) == 1 or run not in words}))

    def describe(self, model: EditModel) -> tuple[str, ...]:
        """The commonest of the edits that `model` finds clearly cheaper than others of their kind."""
        cheap = {
            f"dropping {_named(run)} is cheap": count
            for run, count in self.runs.items()
            if geometric_mean(model.lifts.get(character, 1) for character in run) >= _CHEAP_LIFT
        } | {
            f"{_named(edit[0])} for {_named(edit[1])} is cheap": count
            for edit, count in self.single.items()
            if len(edit) == 2 and model.lifts[edit] >= _CHEAP_LIFT
        }
        return tuple(sorted(cheap, key=lambda words: (-cheap[words], words))[:_DESCRIBED])


def _recurring(pairs: Sequence[tuple[str, str]], edits_of_pair: list[set[str]]) -> Counter[str]:
    witnesses: defaultdict[str, set[str]] = defaultdict(set)
    for pair, edits in zip(pairs, edits_of_pair, strict=True):
        for edit in edits:
            if witnesses[edit].isdisjoint(pair):
                witnesses[edit].update(pair)
    return Counter({edit: len(strings) // 2 for edit, strings in witnesses.items() if len(strings) >= 2 * MIN_PAIRS})


def _single_edits(first: str, second: str) -> Iterator[str]:
    """Characters that are dropped, and lone substitutions: a run of them is another word, not a slip."""
    for step in Levenshtein.opcodes(first, second):
        old, new = first[step.src_start : step.src_end], second[step.dest_start : step.dest_end]
        if step.tag in ("delete", "insert"):
            yield from old + new
        elif step.tag == "replace" and len(old) == 1:
            yield "".join(sorted(old + new))


def _dropped_runs(first: str, second: str) -> Iterator[str]:
    for step in Levenshtein.opcodes(first, second):
        run = first[step.src_start : step.src_end]
        if step.tag != "delete" or len(run) > _LONGEST_RUN:
            continue
        stem = first[: step.src_start].rpartition(" ")[2] + first[step.src_end :].partition(" ")[0]
        if len(run) == 1 or (run.isalpha() and len(stem) >= _SHORTEST_STEM):
            yield run


def _named(text: str) -> str:
    return "a space" if text == " " else repr(text)
