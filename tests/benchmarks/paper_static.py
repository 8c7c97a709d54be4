"""The paper's Tables 3 and 4 and Figure 3: static metrics, and ways to combine fields."""

from pathlib import Path
from unittest.mock import patch

import numpy as np
from scipy.sparse import diags_array

from reviewapp.matching.combination import average, field_similarity, single_string
from reviewapp.matching.evaluation import RECALL_POINTS, Ranking
from reviewapp.matching.svm import fit_svm
from reviewapp.similarity import metrics
from reviewapp.similarity.tokens import document_frequencies, row_dots, unit_rows, word_counts
from tests.benchmarks.paper_data import TOKEN_METRICS, DataSet, print_table

# The paper's (maximum F1, average precision).
TABLE_3 = {
    "tf-idf": (0.518, 0.369),
    "jaccard": (0.567, 0.402),
    "soft-tf-idf": (0.685, 0.782),
    "jaro": (0.728, 0.789),
    "levenshtein": (0.865, 0.925),
}
TABLE_4 = {
    ("soft-tf-idf", "svm"): (0.792, 0.830),
    ("soft-tf-idf", "average"): (0.803, 0.810),
    ("jaro", "svm"): (0.917, 0.932),
    ("jaro", "average"): (0.897, 0.922),
    ("levenshtein", "svm"): (0.890, 0.928),
    ("levenshtein", "average"): (0.870, 0.920),
}
EDIT_METRICS = (
    "levenshtein",
    "needleman-wunsch",
    "smith-waterman",
    "affine-gap",
    "monge-elkan",
    "jaro",
    "jaro-winkler",
)
BIRDS = ("bird1", "bird2", "bird3", "bird4")
SETS = ("animals", *BIRDS, "business", "games", "parks", "restaurant-strings", "ucd-folks", "census")
COMPARED = ("Maximum F1", "Paper", "Average precision", "Paper")


def rank(
    data: DataSet, metric: str, combination: str = "single-string", without: str = "", blank: float = 0.5
) -> Ranking:
    left, right = data.candidates(metric)
    columns = [column for name, column in data.columns.items() if name != without]
    if combination == "single-string":
        score = single_string(columns, metric, left, right)
    elif combination == "average":
        score = average(columns, [metric] * len(columns), left, right)
    else:
        features = np.column_stack([field_similarity(column, metric, left, right) for column in columns])
        score = cross_validated_svm(np.nan_to_num(features, nan=blank), data.is_match(left, right))
    return data.ranking(score, left, right)


def cross_validated_svm(features: np.ndarray, is_match: np.ndarray, folds: int = 3) -> np.ndarray:
    """Each pair's margin under an SVM that was trained on the other folds."""
    features = np.column_stack([features, np.ones(len(features))])
    fold = np.random.default_rng(0).permutation(len(features)) % folds
    margin = np.empty(len(features))
    for held_out in (fold == each for each in range(folds)):
        signs = np.where(is_match[~held_out], 1.0, -1.0)
        coefficients = fit_svm(features[~held_out], signs, np.ones(len(signs)), np.zeros(features.shape[1]))
        margin[held_out] = features[held_out] @ coefficients
    return margin


def rank_with_flatter_idf(data: DataSet) -> Ranking:
    """TF-IDF with 1 added to each log(IDF), as scikit-learn does."""
    left, right = data.candidates("tf-idf")
    counts, _ = word_counts(data.strings)
    rarity = 1 + np.log((counts.shape[0] + 1) / (document_frequencies(counts) + 1))
    vectors = unit_rows(counts.log1p() @ diags_array(rarity))
    return data.ranking(row_dots(vectors, left, vectors, right), left, right)


def beside(ranking: Ranking, paper: tuple[float, float]) -> tuple[float, ...]:
    return ranking.maximum_f1, paper[0], ranking.average_precision, paper[1]


def print_census_tables(folder: Path) -> None:
    census = DataSet.read(folder / "census")
    print_table(
        "Table 3: census as single strings",
        ("Metric", *COMPARED),
        [(metric, *beside(rank(census, metric), paper)) for metric, paper in TABLE_3.items()],
    )
    print_table(
        "Table 4: census by fields",
        ("Metric", "Combination", *COMPARED),
        [(*method, *beside(rank(census, *method), paper)) for method, paper in TABLE_4.items()],
    )
    print_variants(census)


def print_variants(census: DataSet) -> None:
    """One changed choice for each result that is over 0.03 from the paper's."""
    with patch.object(metrics, "CLOSE_WORDS", 0.85):
        looser = rank(census, "soft-tf-idf", "average")
    no_initial = rank(census, "jaro", "average", without="middle_initial")
    rows = [
        ("tf-idf, single string", "1 added to log(IDF)", *beside(rank_with_flatter_idf(census), TABLE_3["tf-idf"])),
        ("soft-tf-idf, average", "words close above 0.85", *beside(looser, TABLE_4["soft-tf-idf", "average"])),
        ("jaro, average", "without the middle initial", *beside(no_initial, TABLE_4["jaro", "average"])),
    ]
    for metric in ("jaro", "levenshtein"):
        for blank in (0.75, 1):
            kinder = rank(census, metric, "svm", blank=blank)
            rows.append((f"{metric}, svm", f"a blank counts {blank}", *beside(kinder, TABLE_4[metric, "svm"])))
    print_table("The gaps, with one choice changed", ("Method", "Change", *COMPARED), rows)


def print_figure_3(folder: Path) -> None:
    sets = [DataSet.read(folder / name) for name in SETS]
    rankings = {metric: [rank(data, metric) for data in sets] for metric in (*EDIT_METRICS, *TOKEN_METRICS)}
    print_table(
        "Figure 3 (a, b): interpolated precision by recall, mean of the eleven sets",
        ("Metric", *(f"{point:.1f}" for point in RECALL_POINTS), "Mean"),
        [
            (metric, *(curve := np.mean([ranking.interpolated_precision for ranking in each], axis=0)), curve.mean())
            for metric, each in rankings.items()
        ],
    )
    print_table(
        "Figure 3 (c): maximum F1",
        ("Metric", *SETS, "Mean"),
        [(metric, *(f1 := [ranking.maximum_f1 for ranking in each]), np.mean(f1)) for metric, each in rankings.items()],
    )
