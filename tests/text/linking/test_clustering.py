import numpy as np
import pytest

from reviewapp.text.linking import clustering
from reviewapp.text.linking.clustering import Clusterer
from reviewapp.text.linking.queries import Queries
from reviewapp.text.mentions import Document, Mention

CARS, SHIPS = "chairs the car maker in Detroit", "sailed with colonists to Virginia"


def groups(*articles):
    """Each article is a name and what is said of it."""
    documents = [Document(str(number), " ".join(each)) for number, each in enumerate(articles)]
    mentions = [Mention(str(number), 0, len(name), name) for number, (name, _) in enumerate(articles)]
    return Clusterer(Queries.of(documents, mentions)).labels(np.ones(len(articles), bool)).tolist()


def test_a_common_name_is_joined_only_by_its_context():
    assert groups(*[("John Smith", said) for said in (CARS, SHIPS, CARS, SHIPS)]) == [0, 1, 0, 1]


def test_a_rare_name_is_joined_without_context():
    assert groups(("Acme Works Ltd", CARS), ("Acme Works", SHIPS), ("Acme Mills", CARS)) == [0, 0, 1]


@pytest.mark.parametrize(
    ("one", "other"), [("William Okonkwo", "Bill Okonkwo"), ("Mary Okonkwo", "Okonkwo"), ("Acme Car Works", "ACW")]
)
def test_variants_are_joined(one, other):
    assert groups((one, CARS), (other, CARS)) == [0, 0]


def test_a_company_is_not_the_place_that_it_is_named_after():
    assert groups(("Boston", SHIPS), ("Boston Corp", CARS)) == [0, 1]


def test_a_surname_does_not_bridge_two_people():
    first, _, last = groups(("Mary Okonkwo", CARS), ("Okonkwo", CARS), ("Peter Okonkwo", CARS))
    assert first != last


def test_a_block_too_large_to_compare_whole_gives_the_same_groups(monkeypatch):
    monkeypatch.setattr(clustering, "_PIECE", 8)
    assert groups(*[("John Smith", said) for said in (CARS, SHIPS) * 20]) == [0, 1] * 20
