"""Find the names in documents, with help from the user's table and corrections."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from reviewapp.progress import SILENT, Progress
from reviewapp.resource_files import RESOURCES
from reviewapp.text.mentions import Correction, Document, Mention
from reviewapp.text.tagging import lattice
from reviewapp.text.tagging.adaptation import Adaptation, adapt
from reviewapp.text.tagging.corpus import Corpus
from reviewapp.text.tagging.known_names import KnownNames
from reviewapp.text.tagging.lattice import Tagger
from reviewapp.text.tagging.rules import RuleTagger
from reviewapp.text.tagging.saving import load_model
from reviewapp.text.tagging.transformer import DEFAULT_MODEL, TransformerTagger
from reviewapp.text.tokens import Tokens, tokenise

BATCH_CHARACTERS = 200_000
# Corrections are learned from between this many words on either side of each: the more corrections, the fewer.
LESSON_REACH = (8, 150)

Fixes = Mapping[str, Sequence[Correction]]


def load_tagger(choice: str | None = None) -> Tagger:
    """`english` (the default), `rules`, `transformer`, `transformer:NAME_OR_FOLDER`, or a trained model's path."""
    if choice is None or choice == "english":
        return _english()
    if choice == "rules":
        return RuleTagger()
    if choice == "transformer":
        # The two make different mistakes. A model of the user's choice may not be for English, so it runs alone.
        return lattice.Average(TransformerTagger(DEFAULT_MODEL), _english())
    if choice.startswith("transformer:"):
        return TransformerTagger(choice.removeprefix("transformer:"))
    return load_model(Path(choice))


@cache
def _english() -> Tagger:
    return load_model(RESOURCES / "tagger" / "english.npz")


def find_mentions(
    documents: Iterable[Document],
    tagger: Tagger | None = None,
    *,
    known_names: Iterable[tuple[str, str]] = (),
    corrections: Sequence[Correction] = (),
    progress: Progress = SILENT,
) -> list[Mention]:
    """The names, in order and without overlaps. `known_names` are (name, type or "") pairs.

    The `corrections` hold exactly as given, and the tagger learns from them for the rest of the text.
    """
    documents = list(documents)
    fixes = _standing(corrections)
    added = [
        (document.text[fix.start : fix.end], fix.type)
        for document in documents
        for fix in fixes.get(document.id, ())
        if fix.type is not None
    ]
    progress.step("Finding names", 0)
    helped = _HelpedTagger(tagger or _english(), KnownNames([*known_names, *added]))
    helped.learn([document for document in documents if document.id in fixes], fixes)
    mentions: list[Mention] = []
    done, total = 0, sum(len(document.text) for document in documents)
    for batch in _batches(documents):
        progress.step("Finding names", done / max(total, 1))
        for document, found in zip(batch, _tag(batch, helped), strict=True):
            mentions.extend(_corrected(document, found, fixes.get(document.id, ())))
            done += len(document.text)
    return mentions


class _HelpedTagger:
    def __init__(self, base: Tagger, known: KnownNames) -> None:
        self._base, self._known = base, known
        self._adaptation: Adaptation | None = None
        self.types, self.transitions = base.types, base.transitions

    def scores(self, corpus: Corpus) -> np.ndarray:
        corpus = self._known.capitalised(corpus)
        scores = self._base.scores(corpus) + self._known.bonus(corpus, self.types)
        return scores + self._adaptation.bonus(corpus) if self._adaptation else scores

    def learn(self, documents: Sequence[Document], fixes: Fixes) -> None:
        tokens = [tokenise(document.text) for document in documents]
        if not any(own.words for own in tokens):
            return
        corpus = Corpus.from_tokens(tokens)
        allowed = np.concatenate(
            [
                _allowed_tags(own, fixes[document.id], self.types)
                for document, own in zip(documents, tokens, strict=True)
            ]
        )
        corrected = ~allowed.all(axis=1)
        if corrected.any():
            reach = np.clip(lattice.BATCH_WORDS // corrected.sum(), *LESSON_REACH)
            near = np.convolve(corrected, np.ones(2 * reach + 1))[reach:-reach] > 0
            lesson = corpus.select(np.flatnonzero(near))
            self._adaptation = adapt(lesson, self.scores(lesson), allowed[near])


def _standing(corrections: Sequence[Correction]) -> Fixes:
    """Each document's corrections, without those that a later one overlaps."""
    standing: dict[str, list[Correction]] = defaultdict(list)
    for new in corrections:
        standing[new.document] = [*(old for old in standing[new.document] if not _overlap(old, new)), new]
    return dict(standing)


def _overlap(one: Correction | Mention, other: Correction) -> bool:
    return one.start < other.end and other.start < one.end


def _allowed_tags(tokens: Tokens, fixes: Sequence[Correction], types: tuple[str, ...]) -> np.ndarray:
    """(words, tags): the tags that agree with the corrections."""
    count = lattice.tag_count(types)
    number, place = lattice.type_numbers(count), lattice.places(count)
    allowed = np.ones((len(tokens.words), count), bool)
    for fix in fixes:
        start, end = bisect_right(tokens.ends, fix.start), bisect_left(tokens.starts, fix.end)
        if fix.type is None:
            allowed[start:end] = number == 0
        elif start < end:
            of_type = number == types.index(fix.type) + 1 if fix.type in types else number > 0
            allowed[start:end] = of_type & (place == np.array(lattice.span_places(end - start))[:, None])
    return allowed


def _batches(documents: Sequence[Document]) -> Iterator[list[Document]]:
    batch: list[Document] = []
    size = 0
    for document in documents:
        batch.append(document)
        size += len(document.text)
        if size >= BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _tag(documents: Sequence[Document], tagger: Tagger) -> list[list[Mention]]:
    tokens = [tokenise(document.text) for document in documents]
    first_words = np.cumsum([0, *(len(own.words) for own in tokens)]).tolist()
    found: list[list[Mention]] = [[] for _ in documents]
    for span in lattice.find_spans(tagger, Corpus.from_tokens(tokens)):
        index = bisect_right(first_words, span.start) - 1
        document, own, first = documents[index], tokens[index], first_words[index]
        start, end = own.starts[span.start - first], own.ends[span.end - 1 - first]
        found[index].append(Mention(document.id, start, end, document.text[start:end], span.type))
    return found


def _corrected(document: Document, found: list[Mention], fixes: Sequence[Correction]) -> list[Mention]:
    kept = [mention for mention in found if not any(_overlap(mention, fix) for fix in fixes)]
    for fix in fixes:
        if fix.type is not None:
            name_type = fix.type or next((mention.type for mention in found if _overlap(mention, fix)), "")
            kept.append(Mention(document.id, fix.start, fix.end, document.text[fix.start : fix.end], name_type))
    return sorted(kept, key=lambda mention: mention.start)
