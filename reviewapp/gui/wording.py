"""Numbers as the window says them."""

import math


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def signed(weight: float, decimals: int = 1) -> str:
    if math.isinf(weight):
        return "off"
    return f"{weight:+.{decimals}f}".replace("-", "−") if round(weight, decimals) else "0"


def chance(probability: float) -> str:
    """Never 0% or 100%: the model is not certain of anything."""
    if probability > 0.99:
        return ">99%"
    return "<1%" if probability < 0.01 else f"{probability:.0%}"


def duration(seconds: float) -> str:
    minutes = round(seconds / 60)
    if minutes < 1:
        return "under a minute"
    return f"about {counted(minutes, 'minute')}" if minutes < 90 else f"about {minutes / 60:,.1f} hours"
