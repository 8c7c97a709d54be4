import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewapp.workflow.differences import differences


def marked(left, right):
    return tuple(
        [text[start:end] for start, end in spans]
        for text, spans in zip((left, right), differences(left, right), strict=True)
    )


@pytest.mark.parametrize(
    ("left", "right", "expected"),
    [
        ("BODNER", "Bodmer", (["N"], ["m"])),
        ("12 High Street", "12 High St", (["Street"], ["St"])),
        ("Mary Lou Smith", "Smith, Mary", (["Lou"], [])),
        ("José", "Jose", (["é"], ["e"])),
        ("Amy", "Mia", (["Amy"], ["Mia"])),
        ("1980-03-04", "1980-04-03", (["3", "4"], ["4", "3"])),
        ("Receiver TXSR606B black", "Receiver TX-SR606B silver", (["black"], ["silver"])),
        ("TV TH50PZ850U", "TV TH-50PZ800U", (["5"], ["0"])),
        ("Иванов", "Иванова", ([], ["а"])),
        ("-12.5", "12.5", (["-"], [])),
        ("1.25", "12.5", (["2"], ["2"])),
    ],
)
def test_only_what_differs_is_marked(left, right, expected):
    assert marked(left, right) == expected


@pytest.mark.parametrize(("left", "right"), [("O'Neil", "ONEIL"), ("EL DORADO", "Eldorado"), ("Smith", ""), ("", "")])
def test_case_punctuation_and_blanks_are_no_difference(left, right):
    assert differences(left, right) == ([], [])


@given(st.text(), st.text())
def test_spans_are_ordered_and_inside_their_text(left, right):
    for text, spans in zip((left, right), differences(left, right), strict=True):
        edges = [0, *(edge for span in spans for edge in span), len(text)]
        assert edges == sorted(edges)
    assert differences(left, left) == ([], [])
