import sys

import pytest

from reviewapp.errors import InputError
from reviewapp.text.finding import find_mentions, load_tagger
from reviewapp.text.mentions import Document


def test_without_the_extra_the_message_names_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(InputError, match=r"reviewapp\[transformer\]"):
        load_tagger("transformer")


def test_a_model_in_a_folder_tags_text_longer_than_its_window(tmp_path):
    torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "amy", "ran", "##ran"]
    transformers.BertTokenizer(
        {piece: number for number, piece in enumerate(vocabulary)}, model_max_length=16
    ).save_pretrained(tmp_path)
    config = transformers.BertConfig(
        vocab_size=8, hidden_size=2, num_hidden_layers=0, num_attention_heads=1, id2label={0: "O", 1: "B-PER"}
    )
    network = transformers.BertForTokenClassification(config)
    # With no layers, a piece's label follows from its embedding alone.
    with torch.no_grad():
        network.bert.embeddings.word_embeddings.weight[:] = torch.tensor([9.0, -9.0])
        network.bert.embeddings.word_embeddings.weight[vocabulary.index("amy")] *= -1
        network.classifier.weight[:] = 5 * torch.eye(2)
    network.save_pretrained(tmp_path)

    mentions = find_mentions([Document("d", "ranranran Amy ran " * 80)], load_tagger(f"transformer:{tmp_path}"))

    assert [(mention.text, mention.type) for mention in mentions] == [("Amy", "PER")] * 80
    (tmp_path / "empty").mkdir()
    with pytest.raises(InputError, match="Cannot load the model"):
        load_tagger(f"transformer:{tmp_path / 'empty'}")
