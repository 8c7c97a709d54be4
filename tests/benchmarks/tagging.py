"""Tagging and within-document coreference: `python -m tests.benchmarks.tagging DATA_DIR [--transformer] [--dev]`."""

import argparse
import csv
import time
from collections import Counter, defaultdict
from pathlib import Path

from reviewapp.text.coreference import chain_mentions
from reviewapp.text.finding import find_mentions, load_tagger
from reviewapp.text.mentions import Mention, MentionKind
from reviewapp.text.reading import read_documents
from reviewapp.text.tagging.conll import read_conll
from reviewapp.text.tagging.hmm import train_hmm
from reviewapp.text.tagging.lattice import find_spans
from reviewapp.text.tagging.svm_lattice import train_svm_lattice
from reviewapp.text.tokens import tokenise


def span_f1(tagger, conll):
    """CoNLL's measure: a name counts if its edges and its type are right."""
    found, true = set(find_spans(tagger, conll.corpus)), set(conll.spans())
    return f"{200 * len(found & true) / (len(found) + len(true)):.1f}"


def b_cubed(found, true):
    """Bagga and Baldwin's F1, from two cluster labels for each mention."""
    shared, found_sizes, true_sizes = Counter(zip(found, true, strict=True)), Counter(found), Counter(true)
    precision = sum(count**2 / found_sizes[one] for (one, _), count in shared.items()) / len(found)
    recall = sum(count**2 / true_sizes[other] for (_, other), count in shared.items()) / len(found)
    return 2 * precision * recall / (precision + recall)


def tagging_rows(folder, split, transformer):
    yield "| Tagging F1 | Rules | HMM | SVM-Lattice | With the transformer | Training, s |"
    yield "|---|---|---|---|---|---|"
    for language in ("english", "danish", "croatian"):
        train, test = (read_conll(folder / language / f"{name}.conll") for name in ("train", split))
        started = time.perf_counter()
        svm = train_svm_lattice(train.corpus, train.spans())
        seconds = time.perf_counter() - started
        rules = load_tagger("rules") if language == "english" else None
        extra = load_tagger("transformer") if language == "english" and transformer else None
        taggers = (rules, train_hmm(train.corpus, train.spans()), svm, extra)
        figures = " | ".join(span_f1(tagger, test) if tagger else "" for tagger in taggers)
        yield f"| {language.title()} | {figures} | {seconds:.1f} |"


def gum_mentions(folder, split):
    """Each document's (mention, true entity) pairs."""
    by_document = defaultdict(list)
    with (folder / "mentions.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            if row["split"] == split:
                span = int(row["start"]), int(row["end"])
                mention = Mention(row["document"], *span, row["text"], row["type"], MentionKind(row["kind"]))
                by_document[mention.document].append((mention, row["entity"]))
    return by_document


def coreference_rows(documents, by_document):
    yield "| Within documents, gum | Mentions | B-cubed F1 | Same text only |"
    yield "|---|---|---|---|"
    for label, kinds in (("Names", {MentionKind.NAME}), ("All mentions", set(MentionKind))):
        found, same_text, true = [], [], []
        for document in documents:
            pairs = [pair for pair in by_document[document.id] if pair[0].kind in kinds]
            found += [(document.id, chain) for chain in chain_mentions(document, [mention for mention, _ in pairs])]
            same_text += [(document.id, mention.text.lower()) for mention, _ in pairs]
            true += [entity for _, entity in pairs]
        yield f"| {label} | {len(true):,} | {b_cubed(found, true):.3f} | {b_cubed(same_text, true):.3f} |"


def speed_line(documents):
    tokens = sum(len(tokenise(document.text).words) for document in documents)
    started = time.perf_counter()
    find_mentions(documents)
    rate = tokens / (time.perf_counter() - started)
    return f"From plain text to mentions, loading the model: {rate:,.0f} tokens a second over {tokens:,} tokens."


def report(text_dir, transformer=False, split="test"):
    gum = text_dir / "coref" / "gum"
    documents = read_documents(gum / "documents.jsonl").documents
    speed = speed_line(documents)
    tagging = "\n".join(tagging_rows(text_dir / "ner", split, transformer))
    return "\n\n".join([tagging, speed, "\n".join(coreference_rows(documents, gum_mentions(gum, split)))])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--transformer", action="store_true")
    parser.add_argument("--dev", action="store_true", help="measure on the dev splits, for tuning")
    arguments = parser.parse_args()
    print(report(arguments.data / "text", arguments.transformer, "dev" if arguments.dev else "test"))
