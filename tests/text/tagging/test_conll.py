import pytest

from reviewapp.errors import InputError
from reviewapp.text.tagging.conll import read_conll
from reviewapp.text.tagging.corpus import Span


@pytest.mark.parametrize(
    "content",
    [
        "Zoë\tB-PER\nShah\tI-PER\nMia\tB-PER\n\nAmy\tB-PER\n#\tO\n".encode(),
        "Zoë\tB-PER\r\nShah\tI-PER\r\nMia\tB-PER\r\n\r\n\r\nAmy\tB-PER\r\n#\tO".encode("utf-16"),
        "-DOCSTART- -X- O\n\nZoë NNP I-PER\nShah NNP I-PER\nMia NNP B-PER\n\nAmy NNP I-PER\n# X O\n".encode(
            "utf-8-sig"
        ),
        "Zoë B-PER\nShah E-PER\nMia S-PER\n \nAmy U-PER\n# O\n".encode(),
        "# sent_id = 1\n1\tZoë\tB-PER\n2\tShah\tI-PER\n3\tMia\tB-PER\n\n1\tAmy\tB-PER\n2\t#\tO\n".encode(),
    ],
)
def test_every_common_layout_gives_the_same_names(tmp_path, content):
    (tmp_path / "a.conll").write_bytes(content)
    conll = read_conll(tmp_path / "a.conll")
    assert conll.corpus.words == ["Zoë", "Shah", "Mia", "Amy", "#"]
    assert conll.corpus.opens_sentence.tolist() == [True, False, False, True, False]
    assert conll.spans() == [Span(0, 2, "PER"), Span(2, 3, "PER"), Span(3, 4, "PER")]


@pytest.mark.parametrize("line", ["Shah", "Shah\tPERSON", "Shah\tB-"])
def test_a_bad_tag_is_named_by_its_line(tmp_path, line):
    (tmp_path / "a.conll").write_text(f"Amy\tB-PER\n\n{line}\n")
    with pytest.raises(InputError, match="line 3"):
        read_conll(tmp_path / "a.conll").spans()
