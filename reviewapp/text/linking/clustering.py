"""Coreference across documents: average linkage over names and contexts, after Bagga and Baldwin (1998)."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
from scipy.cluster.hierarchy import linkage
from scipy.sparse import csr_array
from scipy.spatial.distance import squareform

from reviewapp.matching.arrays import components, distinct, positions, run_starts
from reviewapp.matching.links import BEST_GUESS_WEIGHT
from reviewapp.matching.results import Answers, Result, Verdict, pair_keys, probability, split_keys
from reviewapp.matching.settings import LinkType
from reviewapp.progress import SILENT, Progress
from reviewapp.similarity.tokens import row_dots, unit_rows
from reviewapp.text.linking.explaining import Evidence, as_result
from reviewapp.text.linking.name_odds import blocks, name_odds, spellings
from reviewapp.text.linking.names import numbered
from reviewapp.text.linking.queries import Queries
from reviewapp.text.linking.terms import rarities, term_counts, weighted, without

METHOD = "Names were chained within each document, and joined across documents by their spelling and context."

CONTEXT_WEIGHT = 40.0  # log2 odds for each unit of cosine: ambiguous names are joined from a mean cosine of 0.08
_FULL_CONTEXT = 0.4
_OTHER_TYPE = -7.0
_CHAINED = 8.0
_DECIDED = 1e9
_LOWEST = -8.0
_LARGEST = 20.0
_PIECE = 1000  # queries that are compared all with all


@dataclass(frozen=True)
class Join:
    """The likest two queries of two clusters, and the mean log2 odds between those clusters."""

    first: int
    second: int
    weight: float


class Clusterer:
    """Clusters queries. As an `Engine`, it finds which mentions are of one thing when there is no table."""

    def __init__(self, queries: Queries) -> None:
        self.queries = queries
        self._spellings, self._spelling = spellings(queries)

    def labels(self, chosen: np.ndarray, progress: Progress = SILENT) -> np.ndarray:
        """(queries,) cluster numbers. The queries outside the mask `chosen` stay alone."""
        joins = self._joins(np.flatnonzero(chosen), {}, progress)
        return self._joined([each for each in joins if each.weight >= BEST_GUESS_WEIGHT])

    def score(self, answers: Answers, progress: Progress = SILENT) -> Result:
        """One pair for each join, so that one answer settles it, and one that ties each mention to its chain."""
        of_mention = self.queries.of_mention
        head = np.unique(of_mention, return_index=True)[1]
        joins = self._joins(np.arange(len(self.queries)), self._decided(answers), progress)
        weights = {(head[each.first], head[each.second]): min(each.weight, _LARGEST) for each in joins}
        weights |= {
            (head[query], mention): _CHAINED for mention, query in enumerate(of_mention) if head[query] != mention
        }
        pairs = np.sort(np.array(list(weights), np.int64).reshape(-1, 2), axis=1)
        keys = distinct(np.append(pair_keys(*pairs.T), pair_keys(answers.left, answers.right)))
        left, right = split_keys(keys)
        evidence = self._evidence(of_mention[left], of_mention[right])
        weight = evidence.weights.sum(axis=1).clip(-_LARGEST, _LARGEST)
        weight[positions(keys, pair_keys(*pairs.T))] = list(weights.values())
        chance = probability(weight)
        return as_result(
            (left, right),
            weight,
            chance * (1 - chance),
            evidence,
            link_type=LinkType.CLUSTERS,
            method=METHOD,
            records=(len(of_mention), 0),
            answers=int((answers.verdict != Verdict.HELD).sum()),
        )

    @cached_property
    def _context(self) -> csr_array:
        queries = self.queries
        name, near, wide = term_counts(pa.array(queries.label, pa.string()), queries.near, queries.wide)
        rarity = rarities(wide)
        near, wide = (weighted(without(each, name), rarity) for each in (near, wide[queries.stretch]))
        return unit_rows(near + wide)

    def _joined(self, joins: list[Join]) -> np.ndarray:
        first, second = np.array([(each.first, each.second) for each in joins], int).reshape(-1, 2).T
        return components(first, second, len(self.queries))

    def _decided(self, answers: Answers) -> dict[int, dict[int, float]]:
        """For each query, the odds that answers impose on its pairs."""
        decided: dict[int, dict[int, float]] = {}
        first, second = (self.queries.of_mention[side].tolist() for side in (answers.left, answers.right))
        for one, other, verdict in zip(first, second, answers.verdict, strict=True):
            if verdict != Verdict.HELD and one != other:
                # A "no" must outweigh any number of "yes" in a mean.
                decided.setdefault(one, {})[other] = _DECIDED / 1e4 if verdict == Verdict.MATCH else -_DECIDED
        return decided

    def _joins(self, chosen: np.ndarray, decided: Mapping[int, Mapping[int, float]], progress: Progress) -> list[Join]:
        block = blocks(self._spellings)[self._spelling[chosen]]
        order = np.lexsort((self._spelling[chosen], block))
        groups = np.split(chosen[order], run_starts(block[order])[1:])
        joins: list[Join] = []
        for done, members in enumerate(groups):
            if len(members) > 1:
                progress.step("Grouping names across documents", done / len(groups))
                joins.extend(self._block_joins(members, decided))
        return joins

    def _block_joins(self, members: np.ndarray, decided: Mapping[int, Mapping[int, float]]) -> list[Join]:
        """A large block is clustered in pieces, and then by one query from each cluster, while that halves it."""
        if len(members) <= _PIECE:
            return list(_average_linkage(members, self._odds(members, decided)))
        pieces = np.array_split(members, -(-len(members) // _PIECE))
        joins = [join for piece in pieces for join in self._block_joins(piece, decided)]
        sure = [each for each in joins if each.weight >= BEST_GUESS_WEIGHT]
        if 2 * len(sure) < len(members):
            return joins
        label = self._joined(sure)
        return sure + self._block_joins(members[np.sort(np.unique(label[members], return_index=True)[1])], decided)

    def _odds(self, members: np.ndarray, decided: Mapping[int, Mapping[int, float]]) -> np.ndarray:
        spelt, place = np.unique(self._spelling[members], return_inverse=True)
        context = self._context[members]
        by_name = name_odds([self._spellings[each] for each in spelt])[np.ix_(place, place)]
        odds = by_name + _OTHER_TYPE * self._differ_in_type(members) + _context_odds((context @ context.T).toarray())
        row = {query: at for at, query in enumerate(members.tolist())}
        for one in row.keys() & decided.keys():
            for other in row.keys() & decided[one].keys():
                odds[row[one], row[other]] = odds[row[other], row[one]] = decided[one][other]
        return odds

    def _differ_in_type(self, members: np.ndarray) -> np.ndarray:
        """As "Boston" and "Boston Corp" do. Between equal spellings it is more likely the tagger's slip."""
        names = self.queries.names
        spelt = numbered(names.plain.take(names.starts[members]))
        types = np.array([self.queries.type[each] for each in members])
        kind = np.unique(types, return_inverse=True)[1]
        return (spelt[:, None] != spelt) & (kind[:, None] != kind) & np.outer(types != "", types != "")

    def _evidence(self, first: np.ndarray, second: np.ndarray) -> Evidence:
        spelt = ({self._spelling[one], self._spelling[other]} for one, other in zip(first, second, strict=True))
        by_name = [name_odds([self._spellings[each] for each in pair])[0, -1] for pair in spelt]
        across = first != second
        by_context = _context_odds(row_dots(self._context, first, self._context, second))
        weights = np.column_stack([across * np.array(by_name), across * by_context, ~across * _CHAINED])
        return Evidence(["name", "context", "place in one document"], weights, 0.0)


def _context_odds(cosine: np.ndarray) -> np.ndarray:
    return CONTEXT_WEIGHT * np.minimum(cosine, _FULL_CONTEXT).astype(np.float64)


def _average_linkage(members: np.ndarray, odds: np.ndarray) -> Iterator[Join]:
    top = odds.max()
    clusters = [[each] for each in range(len(members))]
    for one, other, distance, _ in linkage(squareform(top - odds, checks=False), "average"):
        if top - distance < _LOWEST:
            return
        ours, theirs = clusters[int(one)], clusters[int(other)]
        row, column = divmod(int(odds[np.array(ours)[:, None], theirs].argmax()), len(theirs))
        yield Join(int(members[ours[row]]), int(members[theirs[column]]), float(top - distance))
        clusters.append(ours + theirs)
