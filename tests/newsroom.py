"""A few made-up articles and a table of those whom they name, for the tests of documents."""

import pandas as pd

ARTICLES = {
    "film.txt": "The composer John Williams conducted the orchestra for the film score. Later, Williams thanked the "
    "violinists, and Priya Raman of the Harbour Trust gave a speech.",
    "senate.txt": "In the senate on Tuesday, John Williams attacked the tax bill, and the senator asked for a vote. "
    "A spokesman for the NPA declined to comment.",
    "harbour.txt": "Dredging begins in May, said Priya Raman, who chairs the Harbour Trust. The National Ports "
    "Authority will pay for it.\r\nMs Raman lives in Portland, on the Oregon coast 🌊 near Mr Tobias Quill.",
}

TABLE = pd.DataFrame(
    [
        ("composer", "John Williams", "", "person", "A composer of film scores, who conducts an orchestra.", "900"),
        ("senator", "John Williams", "", "person", "A senator, known in the senate for a tax bill.", "300"),
        ("npa", "National Ports Authority", "Ports Board", "organisation", "It runs harbours and dredging.", "50"),
        ("oregon", "Portland, Oregon", "", "place", "A city near the coast.", "600"),
        ("maine", "Portland, Maine", "", "place", "A city with a lighthouse.", "650"),
        ("quill", "Tobias Quill", "", "person", "", ""),
    ],
    columns=["id", "name", "aliases", "type", "description", "popularity"],
)


def write(folder):
    """The folder of articles, with one that is empty, and the table's file."""
    articles = folder / "articles"
    articles.mkdir()
    for name, text in {**ARTICLES, "empty.txt": ""}.items():
        (articles / name).write_bytes(text.encode())
    TABLE.to_csv(folder / "people.csv", index=False)
    return articles, folder / "people.csv"


def mention(document, name, text=None):
    """The id of the last mention of this name."""
    start = (text or ARTICLES[document]).rindex(name)
    return f"{document}:{start}:{start + len(name)}"
