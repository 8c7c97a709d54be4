"""The report's histogram of match weights, as SVG."""

import numpy as np

from reviewapp.matching.zones import Thresholds, Zone
from reviewapp.workflow.report_layout import template

ZONE_NAMES = {Zone.LINK: "Links", Zone.POSSIBLE: "Possible links", Zone.NONLINK: "Non-links"}

_COLOURS = {Zone.NONLINK: "#8a94a3", Zone.POSSIBLE: "#e69f00", Zone.LINK: "#0072b2"}
_LEFT, _RIGHT, _TOP, _BOTTOM = 70, 740, 30, 240
_BINS = 80
_WIDEST = 60.0  # weights beyond this go in the outermost bars


def histogram(weight: np.ndarray, lines: Thresholds) -> str:
    """Counts are on a log scale, or the few doubtful pairs would not show beside the many sure ones."""
    weight = np.clip(weight, -_WIDEST, _WIDEST)
    low, high = 10 * np.floor(weight.min(initial=-10) / 10), 10 * np.ceil(weight.max(initial=10) / 10)
    counts, edges = np.histogram(weight, _BINS, (low, high))
    decades = len(str(counts.max()))

    def x(value: float) -> float:
        return round(float(np.interp(value, [low, high], [_LEFT, _RIGHT])), 1)

    def y(count: float) -> float:
        return round(float(np.interp(np.log10(count), [-0.3, decades], [_BOTTOM, _TOP])), 1)

    bars = []
    for count, start, end in zip(counts.tolist(), edges[:-1], edges[1:], strict=True):
        cuts = np.clip([start, lines.lower, lines.upper, end], start, end)  # a bar across a line takes both colours
        bars += [
            (x(cuts[zone]), y(count), round(x(cuts[zone + 1]) - x(cuts[zone]), 1), round(_BOTTOM - y(count), 1), colour)
            for zone, colour in _COLOURS.items()
            if count and cuts[zone + 1] > cuts[zone]
        ]
    marks = ((lines.lower, "lower", "end"), (lines.upper, "upper", "start"))
    return template("histogram.svg").render(
        left=_LEFT,
        right=_RIGHT,
        top=_TOP,
        bottom=_BOTTOM,
        bars=bars,
        count_ticks=[(y(10**power), f"{10**power:,}") for power in range(decades + 1)],
        weight_ticks=[(x(tick), f"{tick:g}") for tick in np.arange(low, high + 1, 10)],
        lines=[(x(value), f"{name} {value:.1f}", anchor) for value, name, anchor in marks if low <= value <= high],
        legend=[(ZONE_NAMES[zone], colour) for zone, colour in _COLOURS.items()],
    )
