"""Reproduce Bilenko et al. (2003), "Adaptive Name Matching in Information Integration", with the product's own parts.

python -m tests.benchmarks.paper DATA_DIR [census] [figure-3] [table-5]
"""

import argparse
from pathlib import Path

from tests.benchmarks.paper_learned import print_table_5
from tests.benchmarks.paper_static import print_census_tables, print_figure_3

PARTS = {"census": print_census_tables, "figure-3": print_figure_3, "table-5": print_table_5}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds linkage/census and the other sets")
    parser.add_argument("parts", nargs="*", help=f"some of {', '.join(PARTS)}; all by default")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - PARTS.keys():
        parser.error(f"there is no part called {unknown.pop()}")
    for part in arguments.parts or PARTS:
        PARTS[part](arguments.data / "linkage")


if __name__ == "__main__":
    main()
