"""A pretrained token-classification model as a tagger. It needs the `transformer` extra."""

from collections.abc import Iterator

import numpy as np

from reviewapp.errors import InputError
from reviewapp.text.mentions import ORGANISATION, PERSON, PLACE
from reviewapp.text.tagging import lattice
from reviewapp.text.tagging.corpus import Corpus

DEFAULT_MODEL = "dslim/bert-base-NER"
PASSAGE_WORDS = 150
FLOOR = 1e-5

_TYPES = {"PER": PERSON, "PERSON": PERSON, "ORG": ORGANISATION, "LOC": PLACE, "GPE": PLACE, "FAC": PLACE}
_PLACES = {
    "B": (lattice.FIRST, lattice.ONLY),
    "I": (lattice.INNER, lattice.LAST),
    **dict.fromkeys("EL", (lattice.LAST,)),
    **dict.fromkeys("SU", (lattice.ONLY,)),
}


class TransformerTagger:
    """`model` is a name on the model hub or a folder. Only safetensors are loaded, and none of the model's code."""

    types = (PLACE, ORGANISATION, PERSON)
    transitions = np.zeros((lattice.tag_count(types),) * 2)

    def __init__(self, model: str) -> None:
        try:
            import torch  # noqa: F401 (transformers imports without it, and fails later)
            from transformers import AutoModelForTokenClassification, AutoTokenizer, logging
        except ImportError:
            raise InputError("The transformer tagger is not installed. Install reviewapp[transformer].") from None
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        try:
            self._tokenizer = AutoTokenizer.from_pretrained(model, add_prefix_space=True, trust_remote_code=False)
            self._network = AutoModelForTokenClassification.from_pretrained(
                model, use_safetensors=True, trust_remote_code=False
            )
        except (OSError, ValueError) as error:
            raise InputError(f"Cannot load the model {model}. {str(error).splitlines()[0]}") from None
        labels = self._network.config.id2label
        self._label_tags = label_tags([labels[number] for number in range(len(labels))], self.types)
        if not self._label_tags[:, 1:].any():
            raise InputError(f"The model {model} does not tag people, organisations or places.")

    def scores(self, corpus: Corpus) -> np.ndarray:
        # A word that the tokenizer drops stays outside any name.
        probabilities = np.zeros((len(corpus), len(self.transitions)), np.float32)
        probabilities[:, lattice.OUTSIDE] = 1
        for document in np.split(np.arange(len(corpus)), np.flatnonzero(np.diff(corpus.document)) + 1):
            own = corpus.select(document)
            for passage in own.parts(PASSAGE_WORDS):
                for word, labels in self._classify(list(own.words[passage])):
                    probabilities[document[passage.start + word]] = labels @ self._label_tags
        return np.log(probabilities + FLOOR)

    def _classify(self, words: list[str]) -> Iterator[tuple[int, np.ndarray]]:
        """Each word's label probabilities, from its first piece."""
        import torch

        limit = min(self._tokenizer.model_max_length, 512)
        windows = self._tokenizer(
            words, is_split_into_words=True, truncation=True, max_length=limit, return_overflowing_tokens=True
        )
        latest = -1
        for window, pieces in enumerate(windows["input_ids"]):
            with torch.inference_mode():
                labels = self._network(torch.tensor([pieces])).logits[0].softmax(dim=1).numpy()
            for piece, word in enumerate(windows.word_ids(window)):
                if word is not None and word > latest:
                    latest = word
                    yield word, labels[piece]


def label_tags(labels: list[str], types: tuple[str, ...]) -> np.ndarray:
    """(labels, tags): 1 where a model's label supports a tag. Labels of other types, such as MISC, are outside."""
    support = np.zeros((len(labels), lattice.tag_count(types)), np.float32)
    # A model with no B- labels starts its names with I-.
    marks_starts = any(label.startswith("B-") for label in labels)
    for row, label in enumerate(labels):
        prefix, _, name = label.rpartition("-")
        if name in _TYPES:
            places = _PLACES[prefix] if marks_starts and prefix in _PLACES else range(lattice.PLACES)
            support[row, np.add(places, 1 + lattice.PLACES * types.index(_TYPES[name]))] = 1
        else:
            support[row, lattice.OUTSIDE] = 1
    return support
