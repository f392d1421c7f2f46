"""The course's symbols as plain text, for messages and labels."""

from collections.abc import Sequence

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_SUPERSCRIPTS = str.maketrans("0123456789()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁽⁾")


def subscript(index: int | str) -> str:
    return str(index).translate(_SUBSCRIPTS)


def superscript(layer: int) -> str:
    return f"({layer})".translate(_SUPERSCRIPTS)


def index_pair(u: int, v: int) -> str:
    """The subscript of a weight: 12, but 1,12 once an index has two digits."""
    return f"{u}{v}" if u < 10 and v < 10 else f"{u},{v}"


def theta_name(layer: int) -> str:
    return f"Θ{superscript(layer)}"


def weight_name(layer: int, u: int, v: int) -> str:
    return theta_name(layer) + subscript(index_pair(u, v))


def shape_name(sizes: Sequence[int]) -> str:
    """Layer sizes as 2-2-1."""
    return "-".join(map(str, sizes))


def count(number: int, noun: str, plural: str | None = None) -> str:
    """1 unit, 2 units."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def quote(value: object) -> str:
    """A user's value, short enough for a message."""
    text = repr(value[:40] if isinstance(value, str) else value)
    return text if len(text) <= 40 else text[:39] + "…"


def listing(values: Sequence[object], most: int = 6) -> str:
    """The first few of a user's values."""
    return ", ".join(map(quote, values[:most])) + (", …" if len(values) > most else "")
