"""A few pairs, one to a row, with their differences marked."""

from collections.abc import Sequence

from reviewapp.gui.widgets.table import Table
from reviewapp.gui.wording import standing
from reviewapp.workflow.showing import PairRow


class PairTable(Table):
    def __init__(self, name: str, empty: str = "No pairs.", first_header: str = "Chance") -> None:
        super().__init__(name, [first_header, "First record", "Second record"], empty)
        self.pairs: Sequence[PairRow] = ()
        self.stretch(1, 2)

    def show_pairs(self, pairs: Sequence[PairRow], captions: Sequence[str] | None = None) -> None:
        """The first column holds `captions`, or else each pair's verdict or chance."""
        self.pairs = pairs
        firsts = [standing(pair) for pair in pairs] if captions is None else captions
        self.set_rows((first, pair.left_text, pair.right_text) for first, pair in zip(firsts, pairs, strict=True))
        for place, pair in enumerate(pairs):
            self.mark_differences(place, 1, pair.right_text)
            self.mark_differences(place, 2, pair.left_text)
