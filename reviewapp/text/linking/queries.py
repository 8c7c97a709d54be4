"""What is linked or clustered: the mentions of one thing in one document, with the words around them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pyarrow as pa

from reviewapp.progress import SILENT, Progress
from reviewapp.text.coreference import chain_mentions
from reviewapp.text.linking.abbreviations import spelt_out
from reviewapp.text.linking.general_knowledge import Bearers
from reviewapp.text.linking.name_types import guess_type
from reviewapp.text.linking.names import Form, Names
from reviewapp.text.mentions import TYPE_SPELLINGS, Document, Mention, MentionKind
from reviewapp.text.name_variants import looks_like_acronym, name_words
from reviewapp.text.references import find_references

NEAR = 160  # characters on either side of a mention: about the 55 words of Gooi and Allan (2004)
WIDE = 2500  # stands for "the document", and bounds the work on a book
_BESIDE = 25
_PASSAGES = 5


@dataclass(frozen=True)
class Chains:
    """Which of one document's names are of the same thing."""

    document: Document
    names: list[Mention]
    numbers: list[int]  # each name's chain
    members: list[list[Mention]]  # each chain's names
    described: list[str]  # each chain's descriptions, such as "the coach"

    @classmethod
    def of(cls, document: Document, names: list[Mention]) -> Self:
        typed = [replace(each, type=TYPE_SPELLINGS.get(each.type.lower(), each.type)) for each in names]
        everything = [*typed, *(each for each in find_references(document, typed) if each.kind is MentionKind.NOMINAL)]
        numbers = chain_mentions(document, everything)
        members = defaultdict(list)
        for mention, chain in zip(everything, numbers, strict=True):
            members[chain, mention.kind].append(mention)
        chains = range(max(numbers[: len(names)]) + 1)
        described = [" ".join(each.text for each in members[chain, MentionKind.NOMINAL]) for chain in chains]
        return cls(
            document, names, numbers[: len(names)], [members[chain, MentionKind.NAME] for chain in chains], described
        )


@dataclass(frozen=True)
class Queries:
    """One query for each chain of coreferent names."""

    of_mention: np.ndarray  # (mentions,) int32
    is_label: np.ndarray  # (mentions,) bool: whether it has the words of its query's label
    document: np.ndarray  # (queries,) int32
    label: list[str]  # the chain's fullest name
    names: Names  # that name, that name spelt out, and the chain's acronym
    type: list[str]
    described: pa.Array
    beside: pa.Array  # the few words on either side of the chain's mentions
    near: pa.Array  # the text around them
    wide: pa.Array  # (stretches,) of documents
    stretch: np.ndarray  # (queries,) index into `wide`
    company: pa.Array  # (stretches,) the names in each

    @classmethod
    def of(
        cls,
        documents: Sequence[Document],
        mentions: Sequence[Mention],
        progress: Progress = SILENT,
        kept: dict[str, Chains] | None = None,
    ) -> Self:
        """`kept`, by document id, is brought up to date. It spares the next call the documents that stay the same."""
        chains, described, of_mention = _chains(documents, mentions, {} if kept is None else kept, progress)
        stretches: dict[tuple[int, int], int] = {}
        stretch = [stretches.setdefault((number, chain[0].start // WIDE), len(stretches)) for number, chain in chains]
        label = [max(chain, key=lambda each: (len(name_words(each.text)), len(each.text))).text for _, chain in chains]
        company = defaultdict(list)
        for (number, chain), name in zip(chains, label, strict=True):
            for part in {each.start // WIDE + shift for each in chain for shift in (-1, 0, 1)}:
                company[number, part].append(name)
        chained = zip(mentions, of_mention, strict=True)
        return cls(
            of_mention=of_mention,
            is_label=np.array([name_words(each.text) == name_words(label[at]) for each, at in chained], bool),
            document=np.array([number for number, _ in chains], np.int32),
            label=label,
            names=_names(label, [chain for _, chain in chains]),
            type=[_usual_type(chain) or guess_type(name) for (_, chain), name in zip(chains, label, strict=True)],
            described=pa.array(described, pa.string()),
            beside=_around(documents, chains, _BESIDE),
            near=_around(documents, chains, NEAR),
            wide=pa.array([_stretch(documents[number].text, part) for number, part in stretches], pa.string()),
            stretch=np.array(stretch, np.int32),
            company=pa.array([" ".join(company[each]) for each in stretches], pa.string()),
        )

    def __len__(self) -> int:
        return len(self.label)

    @cached_property
    def is_acronym(self) -> np.ndarray:
        return np.array([looks_like_acronym(label) for label in self.label], bool)

    @cached_property
    def bearers(self) -> Bearers:
        return Bearers.of(self.names)


def _chains(
    documents: Sequence[Document], mentions: Sequence[Mention], kept: dict[str, Chains], progress: Progress
) -> tuple[list[tuple[int, list[Mention]]], list[str], np.ndarray]:
    """Each chain's document number and names, its descriptions, and each mention's chain."""
    held = defaultdict(list)
    for index in sorted(range(len(mentions)), key=lambda index: mentions[index].start):
        held[mentions[index].document].append(index)
    for gone in kept.keys() - held.keys():
        del kept[gone]
    chains: list[tuple[int, list[Mention]]] = []
    described: list[str] = []
    of_mention = np.zeros(len(mentions), np.int32)
    for number, document in enumerate(documents):
        if not (indexes := held.get(document.id)):
            continue
        progress.step("Following names through each document", number / len(documents))
        names, own = [mentions[index] for index in indexes], kept.get(document.id)
        if own is None or (own.document, own.names) != (document, names):
            own = kept[document.id] = Chains.of(document, names)
        of_mention[indexes] = np.add(own.numbers, len(chains))
        chains.extend((number, chain) for chain in own.members)
        described.extend(own.described)
    return chains, described, of_mention


def _names(labels: list[str], chains: list[list[Mention]]) -> Names:
    names = [(label, number, Form.NAME) for number, label in enumerate(labels)]
    for number, (label, chain) in enumerate(zip(labels, chains, strict=True)):
        acronym = next((each.text for each in chain if looks_like_acronym(each.text)), label)
        names.extend((other, number, Form.ALIAS) for other in sorted({acronym, spelt_out(label)} - {label}))
    written, owner, form = ([name[part] for name in names] for part in range(3))
    return Names.of(pa.array(written, pa.string()), np.array(owner, np.int32), np.array(form, np.int8), len(labels))


def _usual_type(chain: list[Mention]) -> str:
    types = Counter(each.type for each in chain if each.type)
    return types.most_common(1)[0][0] if types else ""


def _around(documents: Sequence[Document], chains: list[tuple[int, list[Mention]]], reach: int) -> pa.Array:
    """The text on either side of each chain's first mentions, without them."""

    def sides(text: str, mention: Mention) -> str:
        return f"{text[max(mention.start - reach, 0) : mention.start]} {text[mention.end : mention.end + reach]}"

    texts = (" ".join(sides(documents[number].text, each) for each in chain[:_PASSAGES]) for number, chain in chains)
    return pa.array(texts, pa.string())


def _stretch(text: str, part: int) -> str:
    return text[max(part - 1, 0) * WIDE : (part + 2) * WIDE]
