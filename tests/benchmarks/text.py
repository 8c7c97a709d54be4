"""Names in documents: tagging, triage, linking with NIL, coreference across documents, and speed."""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

from reviewapp import Project
from reviewapp.matching.arrays import rank_within
from reviewapp.matching.results import Answers, Records, Verdict, pair_keys, split_keys
from reviewapp.matching.settings import Tolerance
from reviewapp.matching.zones import thresholds
from reviewapp.tables.reading import read_table
from reviewapp.text.linking.clustering import Clusterer
from reviewapp.text.linking.entries import Entries
from reviewapp.text.linking.linker import Linker
from reviewapp.text.linking.queries import Queries
from reviewapp.text.linking.roles import find_roles
from reviewapp.text.linking.weights import Group
from reviewapp.text.mentions import Mention
from reviewapp.text.reading import read_documents
from tests.benchmarks import tagging, text_speed

NIL = -1


def read_set(folder):
    """The queries, and the table of their mentions."""
    truth = pd.read_csv(folder / "mentions.csv", dtype={"document": str}, keep_default_na=False)
    mentions = [Mention(row.document, row.start, row.end, row.text) for row in truth.itertuples()]
    return Queries.of(read_documents(folder / "documents.jsonl").documents, mentions), truth


class Linking:
    """All the documents are in one project, as a user's are. Answers come from the train split alone."""

    def __init__(self, folder):
        self.queries, truth = read_set(folder)
        table = read_table(folder / "kb.csv").data
        self.entry = pd.Index(table["id"].to_pylist()).get_indexer(truth.entity)
        self.is_test = (truth.split == "test").to_numpy()
        table = table.drop_columns("id")
        self.linker = Linker(self.queries, Entries.of(Records(table), find_roles(table)))
        self.unlabelled = self.linker.score(Answers()).scores

    def answers(self, chosen):
        """The right entry, or "none of these", for each mention of a mask."""
        scores, linked = self.unlabelled, np.flatnonzero(chosen & (self.entry != NIL))
        refused = (chosen & (self.entry == NIL))[scores.left]
        verdict = np.repeat(np.int8([Verdict.MATCH, Verdict.NONMATCH]), [len(linked), refused.sum()])
        left, right = np.append(linked, scores.left[refused]), np.append(self.entry[linked], scores.right[refused])
        return Answers(left, right, verdict)

    def top(self, scores):
        """Each mention's best option, an entry or NIL."""
        best = scores.take(rank_within(scores.left, scores.weight) == 0)
        best = best.take(np.argsort(best.left))
        nil = 1 - np.bincount(scores.left, scores.probability)
        return np.where(best.probability > nil, best.right, NIL)

    def row(self, title, scores):
        right, has_entry = self.top(scores) == self.entry, self.entry != NIL
        shares = (right[self.is_test & part].mean() for part in (True, has_entry, ~has_entry))
        return f"| {title} | " + " | ".join(f"{100 * share:.1f}" for share in shares) + " |"

    def trained(self, groups=tuple(Group)):
        return self.linker.score(self.answers(~self.is_test), groups=groups).scores


def triage_rows(linking):
    keys, query = linking.linker.shortlist, linking.queries.of_mention
    wanted = linking.is_test & (linking.entry != NIL)
    recall = np.isin(pair_keys(query[wanted], linking.entry[wanted]), keys).mean()
    sizes = np.bincount(split_keys(keys)[0])[query[linking.is_test]]
    yield "| Triage, wiki-news | Recall, % | Median candidates | Mean |\n|---|---|---|---|"
    yield f"| | {100 * recall:.1f} | {np.median(sizes):.0f} | {sizes.mean():.1f} |"


def linking_rows(linking):
    yield "| Linking, wiki-news | All, % | Non-NIL, % | NIL, % |\n|---|---|---|---|"
    yield linking.row("No labels", linking.unlabelled)
    train = np.random.default_rng(0).permutation(np.flatnonzero(~linking.is_test))
    for count in (50, 200):
        answers = linking.answers(np.isin(np.arange(len(linking.entry)), train[:count]))
        yield linking.row(f"{count} mentions of the train split", linking.linker.score(answers).scores)
    yield linking.row("The train split", linking.trained())


def zone_rows(linking):
    yield "| Automatic links, wiki-news | Tolerated, % | Links | Expected false | False |\n|---|---|---|---|---|"
    for title, scores in (("No labels", linking.unlabelled), ("The train split", linking.trained())):
        for tolerated in (Tolerance().false_links, 0.02, 0.05):
            upper = thresholds(scores.weight, Tolerance(false_links=tolerated)).upper
            links = scores.take(linking.is_test[scores.left] & (scores.weight >= upper))
            false = (links.right != linking.entry[links.left]).sum()
            expected = (1 - links.probability).sum()
            yield f"| {title} | {100 * tolerated:g} | {len(links)} | {expected:.1f} | {false} |"


def study_rows(linking):
    others = [group for group in Group if group is not Group.BASELINE]
    yield "| Additive | All, % | Non-NIL, % | NIL, % |\n|---|---|---|---|"
    yield linking.row("The baseline: name", linking.trained([Group.BASELINE]))
    yield from (linking.row(f"With {group}", linking.trained([Group.BASELINE, group])) for group in others)
    yield "\n| Ablative | All, % | Non-NIL, % | NIL, % |\n|---|---|---|---|"
    yield from (linking.row(f"Without {group}", linking.trained(set(Group) - {group})) for group in others)
    yield linking.row("No ablation", linking.trained())


def clustering_rows(folder, scratch):
    truth = pd.read_csv(folder / "mentions.csv", dtype={"document": str})
    with Project.from_documents(scratch / "names.review", folder / "documents.jsonl", mentions=truth) as project:
        project.match()
        found = truth.merge(project.documents.mentions(best_guess=True), on=["document", "start", "end"])
    yield "| Across documents | B-cubed F1 | Groups found | True groups |\n|---|---|---|---|"
    yield clustering_row("john-smith", found.new_entity, found.entity)


def known_clustering_row(linking):
    """Only mentions that have an entry have a known group."""
    known = linking.is_test & (linking.entry != NIL)
    labels = Clusterer(linking.queries).labels(np.ones(len(linking.queries), bool))[linking.queries.of_mention]
    return clustering_row("wiki-news, without its table", labels[known], linking.entry[known])


def clustering_row(title, found, true):
    return f"| {title} | {tagging.b_cubed(list(found), list(true)):.3f} | {len(set(found))} | {len(set(true))} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--transformer", action="store_true", help="also measure the transformer tagger")
    parser.add_argument("--only", choices=["tagging", "linking", "speed"])
    arguments = parser.parse_args()
    text = arguments.data / "text"
    if arguments.only in (None, "tagging"):
        print(tagging.report(text, arguments.transformer), end="\n\n", flush=True)
    if arguments.only in (None, "linking"):
        linking = Linking(text / "linking" / "wiki-news")
        with text_speed.scratch_folder() as scratch:
            across = [*clustering_rows(text / "coref" / "john-smith", scratch), known_clustering_row(linking)]
        for rows in (triage_rows(linking), linking_rows(linking), zone_rows(linking), study_rows(linking), across):
            print("\n".join(rows), end="\n\n", flush=True)
    if arguments.only in (None, "speed"):
        print(text_speed.report())


if __name__ == "__main__":
    main()
