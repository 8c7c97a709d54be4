"""The `Engine` that links mentions, as left records, to a table's entries, as right records."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import compress

import numpy as np

from reviewapp.matching.arrays import coded, distinct, group_max, positions, rank_within
from reviewapp.matching.results import Answers, Result, Verdict, pair_keys, split_keys
from reviewapp.matching.settings import LinkType
from reviewapp.progress import SILENT, Progress
from reviewapp.text.linking import ranking
from reviewapp.text.linking.background import Background
from reviewapp.text.linking.candidates import Candidates
from reviewapp.text.linking.contexts import Contexts
from reviewapp.text.linking.entries import Entries
from reviewapp.text.linking.explaining import Evidence, as_result
from reviewapp.text.linking.features import feature_matrix
from reviewapp.text.linking.name_index import NameIndex
from reviewapp.text.linking.names import numbered, rows_for
from reviewapp.text.linking.queries import Queries
from reviewapp.text.linking.ranking import Options, Ranker
from reviewapp.text.linking.slips import chain_slip_rates, discounted, slip_rates
from reviewapp.text.linking.triage import shortlist
from reviewapp.text.linking.weights import FEATURES, GROUPS, START, Group

METHOD = "Each name's likeliest entries, and the answer that it has none, were ranked by a support vector machine."
_LEAD = 7.0  # the log odds by which an answer on one mention carries over to the others of its chain
_LOWEST_WEIGHT = -30.0
_CONFIRMED = 0.96  # the probability that an answer gives a pair of which the ranker is less sure


class Linker:
    def __init__(self, queries: Queries, entries: Entries) -> None:
        self.queries, self.entries = queries, entries
        self.shortlist: np.ndarray | None = None  # sorted (query, entry) keys, from the first `score` on
        self._features: tuple[np.ndarray, np.ndarray] | None = None

    def score(self, answers: Answers, progress: Progress = SILENT, groups: Collection[Group] = tuple(Group)) -> Result:
        """`groups` are the features to use, for the paper's additive and ablative studies."""
        keys = self._candidates(answers, progress.part(0, 0.4))
        options = self._options(keys, answers, progress.part(0.4, 0.9))
        progress.step("Ranking the entries", 0.9)
        used = np.isin(GROUPS, list(groups))
        if not used.all():
            options = replace(options, features=options.features * used)
        ranker = ranking.train(options, Ranker(START * used))
        mention, pair = self._spread(keys)
        entry = split_keys(keys)[1][pair]
        logits = ranker.logits(options.features)
        chance, nil = self._chances(_carried_over(logits, options), keys, answers)
        ceiling = _ceiling(pair_keys(mention, entry), ranking.probabilities(logits, options.query)[pair], answers)
        slips = np.maximum(slip_rates(options, logits)[pair], chain_slip_rates(self.queries)[mention])
        honest = discounted(np.minimum(chance, ceiling), slips)
        progress.step("Ranking the entries", 0.95)
        shares, prior = _by_group(ranker, options, len(keys))
        telling = shares.any(axis=0) | (np.array(list(Group)) == Group.BASELINE)
        evidence = Evidence([str(group) for group in compress(Group, telling)], shares[:, telling][pair], prior)
        return as_result(
            (mention, entry),
            np.log2((honest / (1 - honest)).clip(2**_LOWEST_WEIGHT)),
            self._priorities(mention, chance, nil, answers),
            evidence,
            link_type=LinkType.MANY_TO_ONE,
            method=METHOD,
            records=(len(nil), len(self.entries)),
            answers=int((answers.verdict != Verdict.HELD).sum()),
            parameters={"weights": dict(zip(FEATURES, ranker.coefficients.tolist(), strict=True))},
        )

    @cached_property
    def _contexts(self) -> Contexts:
        return Contexts.of(self.queries, self.entries)

    @cached_property
    def _index(self) -> NameIndex:
        return NameIndex(self.queries, self.entries)

    @cached_property
    def _background(self) -> Background:
        return Background.of(self.queries, self.entries, self._contexts)

    @cached_property
    def _name(self) -> np.ndarray:
        """(queries,): one number for each way of spelling a name."""
        names = self.queries.names
        return numbered(names.plain.take(names.starts[:-1]))

    def _candidates(self, answers: Answers, progress: Progress) -> np.ndarray:
        """The short list, every answered pair, and the entries that were confirmed for the same name elsewhere."""
        if self.shortlist is None:
            progress.step("Reading the table's descriptions", 0)
            contexts = self._contexts
            progress.step("Indexing the table's names", 0.25)
            self.shortlist = shortlist(self._index, contexts, self.entries.prominence, progress.part(0.5, 1))
        query, confirmed = self.queries.of_mention[answers.left], answers.verdict == Verdict.MATCH
        taught = distinct(pair_keys(self._name[query[confirmed]], answers.right[confirmed]))
        asker, place = rows_for(split_keys(taught)[0], self._name)
        learned = pair_keys(asker, split_keys(taught)[1][place])
        return distinct(np.concatenate([self.shortlist, pair_keys(query, answers.right), learned]))

    def _options(self, keys: np.ndarray, answers: Answers, progress: Progress) -> Options:
        """The features are kept, and are not copied: those of the answers are written afresh each time."""
        if self._features is None or not np.array_equal(self._features[0], keys):
            self._features = None  # so that two matrices are never in memory at once
            progress.step("Finding the table's topics", 0)
            parts = (self.queries, self.entries, self._contexts, self._index, self._background)
            self._features = (
                keys,
                feature_matrix(Candidates(*parts, keys, progress.part(0.1, 0.5)), progress.part(0.5, 1)),
            )
        query, entry = split_keys(keys)
        query, entry = np.append(query, np.arange(len(self.queries))), np.append(entry + 1, np.zeros_like(self._name))
        answered = positions(keys, pair_keys(self.queries.of_mention[answers.left], answers.right))
        options = Options(self._features[1], query, *_verdicts(answered, answers, len(query)))
        _recall_answers(options, pair_keys(self._name[query], entry))
        return options

    def _spread(self, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """(mention, index into `keys`) for each mention and each candidate of its query."""
        return rows_for(split_keys(keys)[0], self.queries.of_mention)

    def _chances(self, logits: np.ndarray, keys: np.ndarray, answers: Answers) -> tuple[np.ndarray, np.ndarray]:
        """The probabilities of the pairs of `_spread`, and of each mention's NIL. A mention's own answers come last."""
        mention, pair = self._spread(keys)
        answered = positions(pair_keys(mention, split_keys(keys)[1][pair]), pair_keys(answers.left, answers.right))
        owner = np.append(mention, np.arange(len(self.queries.of_mention)))
        own = Options(np.empty((len(owner), 0)), owner, *_verdicts(answered, answers, len(owner)))
        logits = logits[np.append(pair, len(keys) + self.queries.of_mention)]
        chance = ranking.probabilities(_carried_over(logits, own), owner)
        return chance[: len(pair)], chance[len(pair) :]

    def _priorities(self, mention: np.ndarray, chance: np.ndarray, nil: np.ndarray, answers: Answers) -> np.ndarray:
        """Doubtful and frequent names first, by their best entry; one mention of a name speaks for the others."""
        doubt = 1 - np.maximum(group_max(mention, chance, len(nil)), nil)
        doubt[answers.left] = 0
        name = self._name[self.queries.of_mention]
        worth = (doubt + 0.01) * (1 + np.log(np.bincount(name)[name])) / np.where(rank_within(name, doubt), 20, 1)
        return worth[mention] * np.where(rank_within(mention, chance), chance / 100, 1)


def _verdicts(answered: np.ndarray, answers: Answers, options: int) -> Sequence[np.ndarray]:
    """Masks of the confirmed and of the refused options."""
    verdicts = (Verdict.MATCH, Verdict.NONMATCH)
    return [np.bincount(answered[answers.verdict == verdict], minlength=options) > 0 for verdict in verdicts]


def _recall_answers(options: Options, name_and_entry: np.ndarray) -> None:
    """Fill in what was said of the same name and entry, or NIL, in other queries: never in the option's own."""
    wrong = options.wrong
    is_nil = split_keys(name_and_entry)[1] == 0
    none_chosen = is_nil & ~options.any(options.confirmed) & options.any(wrong)
    # Candidates taught by other answers may have joined the list since, so most is as good as all.
    chosen = options.confirmed | (none_chosen & (np.bincount(options.query, wrong * 2.0 - ~is_nil) > 0)[options.query])
    same = coded(name_and_entry)[1]
    yes, no = (np.bincount(same, flags)[same] - flags for flags in (chosen, wrong))
    options.features[:, FEATURES.index("confirmed for name")] = yes / (yes + no + 0.5)
    options.features[:, FEATURES.index("refused for name")] = no / (yes + no + 0.5)


def _carried_over(logits: np.ndarray, options: Options) -> np.ndarray:
    """Put each confirmed option well ahead of its rivals, and each refused one well behind the best that is left."""
    wrong, groups = options.wrong, options.query.max(initial=-1) + 1
    best_left = group_max(options.query[~wrong], logits[~wrong], groups)[options.query]
    return np.where(wrong, np.minimum(logits, best_left) - _LEAD, logits)


def _ceiling(keys: np.ndarray, unaided: np.ndarray, answers: Answers) -> np.ndarray:
    """Thresholds average over all the links, so confirmed pairs, if certain, would let doubtful ones in with them."""
    confirmed = np.isin(keys, pair_keys(answers.left, answers.right)[answers.verdict == Verdict.MATCH])
    return np.where(confirmed, unaided.clip(_CONFIRMED), 1)


def _by_group(ranker: Ranker, options: Options, pairs: int) -> tuple[np.ndarray, float]:
    """(pairs, groups) log2 odds against NIL that each group of features gives, and NIL's own head start."""
    scale = ranker.coefficients * ranker.sharpness / np.log(2)
    nil = FEATURES.index("nil")
    member = (np.array(GROUPS)[:, None] == np.array(list(Group))) & (np.arange(len(FEATURES)) != nil)[:, None]
    sums = options.features @ (scale[:, None] * member).astype(np.float32)
    return sums[:pairs] - sums[pairs + options.query[:pairs]], -float(scale[nil])
