"""`reviewapp text`: train a tagger, and tag a CoNLL file."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from reviewapp.cli.terminal import progress_bar, say
from reviewapp.errors import InputError
from reviewapp.tables.atomic import atomic_file
lazy from reviewapp.text.finding import load_tagger
lazy from reviewapp.text.tagging.conll import read_conll
lazy from reviewapp.text.tagging.hmm import train_hmm
lazy from reviewapp.text.tagging.lattice import find_spans
lazy from reviewapp.text.tagging.saving import is_model, save_model
lazy from reviewapp.text.tagging.svm_lattice import train_svm_lattice

app = typer.Typer(help="Train and run the taggers that find names in text.", no_args_is_help=True)


@app.command()
def train(
    source: Annotated[Path, typer.Argument(metavar="TRAIN.conll", help="A word and its tag on each line.")],
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="The file to write.")],
    method: Annotated[Literal["svm", "hmm"], typer.Option(help="SVM-Lattice, or the HMM baseline.")] = "svm",
) -> None:
    """Train a tagger for your language or your kind of document."""
    if model.exists() and not is_model(model):
        raise InputError(f"{model} exists and is not a tagger. Choose another name.")
    conll = read_conll(source)
    spans = conll.spans()
    with progress_bar() as progress:
        tagger = train_hmm(conll.corpus, spans) if method == "hmm" else train_svm_lattice(conll.corpus, spans, progress)
    save_model(tagger, model)
    say(f"Trained on {len(spans):,} names ({', '.join(tagger.types)}) in {len(conll.corpus):,} words. Wrote {model}.")


@app.command()
def tag(
    model: Annotated[
        str,
        typer.Argument(metavar="MODEL", help="A trained file, english, rules, transformer or transformer:NAME."),
    ],
    source: Annotated[Path, typer.Argument(metavar="IN.conll", help="A word on each line; any tags are ignored.")],
    out: Annotated[Path, typer.Argument(metavar="OUT.conll", help="The same lines, each with its tag in IOB2.")],
) -> None:
    """Tag the names in a CoNLL file."""
    conll = read_conll(source)
    if out.exists() and any(kept.exists() and out.samefile(kept) for kept in (source, Path(model))):
        raise InputError(f"{out} is one of the files being read. Choose another name.")
    spans = find_spans(load_tagger(model), conll.corpus)
    with atomic_file(out) as file:
        file.write(conll.with_spans(spans).encode())
    say(f"Found {len(spans):,} names in {len(conll.corpus):,} words. Wrote {out}.")
