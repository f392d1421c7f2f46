"""Numbers as people read them, with a true minus sign. NaN stands for a blank."""

import math
from functools import lru_cache

import numpy as np

from ...core.scores import Score

LABEL_CHARACTERS = 6
BLANK = "?"


def result_digits(examples: int) -> int:
    """How many significant digits results show. A single example is being checked against a worked one."""
    return 9 if examples == 1 else 6


def exact(value: float) -> str:
    """The shortest text that reads back as the same float."""
    if math.isnan(value):
        return BLANK
    text = repr(float(value) + 0.0).removesuffix(".0")
    if "e" in text and 1e-7 <= abs(value) < 1:
        text = np.format_float_positional(value)
    return _typeset(text)


def positional(value: float) -> str:
    """For an ARIA attribute, which takes neither an exponent nor a true minus sign."""
    text = repr(value)
    return np.format_float_positional(value, trim="-") if "e" in text else text


def rounded(value: float, digits: int = 4) -> str:
    """To a number of significant digits."""
    if not math.isfinite(value):
        return BLANK if math.isnan(value) else "∞"
    near = float(f"{value:.{digits}g}")
    return exact(near) if 1e-5 <= abs(near) < 1e7 else _typeset(f"{value + 0.0:.{digits}g}")


def fixed(value: float, decimals: int = 3) -> str:
    """To a number of decimals, so that a column lines up."""
    return f"{value:z.{decimals}f}".replace("-", "−") if abs(value) < 100 else short(value)


def short(value: float) -> str:
    """For a label on an edge: exact if that fits, else about three digits."""
    if len(text := exact(value)) <= LABEL_CHARACTERS:
        return text
    if 0.1 <= abs(value) < 10:
        return fixed(value, 2)
    if 0.001 <= abs(value) < 0.1:
        return fixed(value, 3)
    if 10 <= abs(value) < 999_999:
        return fixed(value, 1) if abs(value) < 100 else exact(round(value))
    spellings = (_typeset(np.format_float_scientific(value, decimals, trim="-")) for decimals in (0, 1, 2))
    shortest, *longer = (text.replace(".e", "e") for text in spellings)
    return [shortest, *(text for text in longer if len(text.removeprefix("−")) <= LABEL_CHARACTERS)][-1]


@lru_cache(maxsize=1024)
def tick(value: float) -> str:
    """For a round number on an axis: every digit, so that no two ticks read alike, with an exponent if that is long."""
    text = exact(value)
    scientific = _typeset(np.format_float_scientific(value, trim="-"))
    return text if len(text) <= LABEL_CHARACTERS else min(text, scientific, key=len)


def score_text(score: Score) -> str:
    if score.accuracy is not None:
        return f"{score.accuracy:.2%} right"
    return f"RMSE {rounded(score.rmse or 0)}" + ("" if score.r2 is None else f", R² {fixed(score.r2)}")


def trivial_text(score: Score) -> str:
    """The score to beat, to stand beside a held-out one."""
    if score.accuracy is not None:
        return f"guessing the commonest class gets {score.accuracy:.1%}"
    return f"guessing the mean gets RMSE {rounded(score.rmse or 0)}"


def _typeset(text: str) -> str:
    mantissa, marker, exponent = text.partition("e")
    return (f"{mantissa}e{int(exponent)}" if marker else text).replace("-", "−")
