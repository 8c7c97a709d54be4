"""Time and memory to link 10,000 mentions to 800,000 made-up entries, from files to a matched project."""

import json
import multiprocessing
import os
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import psutil

from reviewapp import Project

ENTRIES, DOCUMENTS, MENTIONS_EACH = 800_000, 1_000, 10
DESCRIPTION_WORDS, WORDS_BETWEEN = 22, 40


@contextmanager
def scratch_folder():
    with TemporaryDirectory() as folder:
        yield Path(folder)


def made_up_words(random, count):
    syllables = np.array(
        [first + vowel + last for first in "bdfghklmnprstvw" for vowel in "aeiou" for last in ("", *"lnrs")]
    )
    return np.array(["".join(random.choice(syllables, random.integers(2, 4))) for _ in range(count)], object)


def zipf(random, words, *shape):
    """Drawn as a language's words are: a few very often."""
    weights = 1 / np.arange(10, len(words) + 10)
    return random.choice(words, shape, p=weights / weights.sum())


def write_files(folder):
    random = np.random.default_rng(0)
    words, name_words = (
        made_up_words(random, 100_000),
        np.array([each.title() for each in made_up_words(random, 200_000)], object),
    )
    sizes = random.choice([1, 2, 3, 4], ENTRIES, p=[0.1, 0.55, 0.25, 0.1])
    names = [" ".join(row[:size]) for row, size in zip(zipf(random, name_words, ENTRIES, 4), sizes, strict=True)]
    descriptions = [" ".join(row) for row in zipf(random, words, ENTRIES, DESCRIPTION_WORDS)]
    aliases = np.where(random.random(ENTRIES) < 0.3, zipf(random, name_words, ENTRIES), "")
    table = {"name": names, "aliases": aliases, "description": descriptions, "popularity": random.zipf(1.5, ENTRIES)}
    pd.DataFrame(table).to_csv(folder / "table.csv", index_label="id")
    mentions, lines = [], []
    for number, fillers in enumerate(zipf(random, words, DOCUMENTS, MENTIONS_EACH, WORDS_BETWEEN)):
        text = ""
        for filler, entry in zip(fillers, random.integers(ENTRIES, size=MENTIONS_EACH), strict=True):
            name = names[entry]
            name = random.choice([name, name[:-2] + name[-1], name.split()[-1]], p=[0.7, 0.15, 0.15])
            mentions.append((number, len(text), len(text) + len(name), entry))
            text += " ".join([name, *random.choice(descriptions[entry].split(), 3), *filler]) + ". "
        lines.append(json.dumps({"id": number, "text": text}))
    (folder / "documents.jsonl").write_text("\n".join(lines))
    pd.DataFrame(mentions, columns=["document", "start", "end", "entry"]).to_csv(folder / "mentions.csv", index=False)


def link(folder):
    """Seconds and CPU seconds to create and match, seconds to retrain, and the share linked rightly."""
    started, started_cpu = time.perf_counter(), time.process_time()
    files = (folder / "names.review", folder / "documents.jsonl", folder / "table.csv")
    with Project.from_documents(*files, mentions=folder / "mentions.csv", id_column="id") as project:
        project.match()
        matched, cpu = time.perf_counter(), time.process_time() - started_cpu
        truth = pd.read_csv(folder / "mentions.csv", dtype=str)
        entry = dict(zip(truth.document + ":" + truth.start + ":" + truth.end, truth.entry, strict=True))
        right = sum(entry[each.left_id] == each.right_id for each in project.links(best_guess=True).itertuples())
        for mention in project.next_pairs(10).left_id:
            project.label(mention, entry[mention], "match")
        labelled = time.perf_counter()
        project.retrain()
        return matched - started, cpu, time.perf_counter() - labelled, right / len(entry)


def in_own_process(work, folder):
    """The result, and the process's peak memory in bytes."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        process, peak = pool.submit(os.getpid).result(), 0
        job = pool.submit(work, folder)
        while not job.done():
            peak = max(peak, psutil.Process(process).memory_info().rss)
            time.sleep(0.02)
        return job.result(), peak


def report():
    with scratch_folder() as folder:
        in_own_process(write_files, folder)
        (seconds, cpu, retrain, right), peak = in_own_process(link, folder)
    return (
        "| Mentions | Entries | Create and match, s | CPU, s | Retrain, s | Peak memory, GB | Linked rightly |\n"
        "|---|---|---|---|---|---|---|\n"
        f"| {DOCUMENTS * MENTIONS_EACH:,} | {ENTRIES:,} | {seconds:.1f} | {cpu:.1f} | {retrain:.1f} "
        f"| {peak / 1e9:.2f} | {right:.1%} |"
    )
