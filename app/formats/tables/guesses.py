"""What a column's name and values say of its role, where neither the user nor a network does."""

import re
from collections.abc import Sequence
from itertools import dropwhile

import numpy as np

from ...core.notation import count, quote
from .table import Table
from .values import Values

AN_ID, A_RESULT = "an index or id", "an earlier result"

_ID_NAME = re.compile(
    r"(?i:#|index|idx|unnamed: \d+|row(?:names?|[ _]?(?:no|num|number))?|(?:serial|s|sr|sl)?[ _.]*n[or]\.?"
    r"|(?:.*[ _.-])?id|id[ _.-].*)|.*(?:[a-z]Id|ID)"
)
_DATE = re.compile(r"\d{1,4}([-/. ])(?:\d\d?|[A-Za-z]{3,9})\1\d{1,4}(?:[ T].*)?")
_RESULT_NAME = re.compile(r"(?:h|prediction|correct|set)\d*(?: for .*)?(?: \(network\))?")
_OUTCOME_NAME = re.compile(
    r"(?:.*[ _.-])?(?:outcome|output|response|result|diagnosis|survived|admit(?:ted)?|churn|passed|labels?|target"
    r"|(?:sale)?price|cost|charges|sales|profit|revenue|salary|mpg|quality|grade)(?:[ _.-].*)?",
    re.I,
)
_YES_OR_NO = ({0, 1}, {-1, 1}, {"yes", "no"}, {"y", "n"}, {"t", "f"}, {"positive", "negative"})
_MOST_LABELS = 12
_LONG_ID = 100_000


def reasons_to_leave_out(table: Table) -> dict[Values, str]:
    reasons = {column: why for column in table.columns if (why := _why_no_input(table, column))}
    added = [column for column in table.columns if _RESULT_NAME.fullmatch(column.name)]
    added = [*dropwhile(lambda column: not column.name.startswith("h"), added)]
    # On its own, h may be a height.
    has_more = any(column.name.startswith(("prediction", "set", "h for ")) for column in added)
    is_results = has_more or ("x1" in table.names and table.names[-2:] == ["y", "h"])
    return reasons | dict.fromkeys(added if is_results else [], A_RESULT)


def _why_no_input(table: Table, column: Values) -> str | None:
    if is_id(table, column):
        return AN_ID
    if column.kind == "category" and column.variety == 1 and not column.gaps:
        return "always the same"
    if column.kind == "text" and _DATE.fullmatch(next(iter(column.strays))):
        return "dates"
    if column.kind == "text":
        return count(column.variety, "different text") if column.repeats else "names or free text"
    return "empty" if column.kind == "empty" else None


def is_id(table: Table, column: Values) -> bool:
    """Whether its name says so, or its lack of one as pandas' index, and its values agree."""
    is_index = table.named and column is table.columns[0] and column.is_untitled
    if len(table.columns) < 2 or not (is_index or _ID_NAME.fullmatch(column.name)):
        return False
    return column.kind == "text" or (column.is_whole and (is_index or 2 * column.variety >= len(table)))


def counts_rows(table: Table, column: Values) -> bool:
    """Whether it goes up by 1 in each row. Without a name it must start at 0 or 1, since years do so too."""
    numbers = column.numbers
    return len(numbers) > 2 and (table.named or numbers[0] in (0, 1)) and bool((np.diff(numbers) == 1).all())


def holds_long_ids(table: Table, column: Values) -> bool:
    """Whether its whole numbers are long, hardly repeat, and dwarf all the others."""
    if not column.is_whole or column.repeats or (typical := np.median(column.distinct_numbers)) < _LONG_ID:
        return False
    return not any((abs(other.numbers) > typical / 50).any() for other in table.columns if other is not column)


def called_target(table: Table, columns: Sequence[Values]) -> list[Values]:
    """Only by such a name does a file say what its target is. Beside x, y is a coordinate."""
    names = {"label", "target", "class"} | (set() if "x" in map(str.lower, table.names) else {"y"})
    return [column for column in columns if column.name.lower() in names]


def doubt_about_last(others: Sequence[Values], last: Values, why_left_out: str | None) -> str | None:
    """Why the last column may not be the target, rather than one of the `others`."""
    # In a few rows, even labels do not repeat.
    are_names = last.kind == "text" and not last.repeats and last.variety > 2
    if why_left_out == AN_ID or (are_names and last.variety > min(len(last.numbers) - 1, _MOST_LABELS)):
        return f"it is {why_left_out}"
    if 2 * last.gaps > len(last.numbers):
        return "it is mostly empty"
    if _is_yes_or_no(last):
        return None
    is_outcome = _OUTCOME_NAME.fullmatch(last.name)
    for other in others:
        if _OUTCOME_NAME.fullmatch(other.name) and not is_outcome:
            return f"{quote(other.name)} is named like a result"
        if other.kind == "category" or (other.is_worded and not last.is_worded):
            return f"{quote(other.name)} holds text, which may be labels"
    if len(others) < 2 or is_outcome or last.is_worded:
        return None
    return "the first looks like classes" if _rank(others[0]) > max(_rank(others[1]), _rank(last)) else None


def _rank(column: Values) -> int:
    """How much its numbers look like classes."""
    return _is_yes_or_no(column) + (column.is_whole and column.repeats and 1 < column.variety <= _MOST_LABELS)


def _is_yes_or_no(column: Values) -> bool:
    return column.variety == 2 and {*column.distinct_numbers.tolist(), *map(str.casefold, column.strays)} in _YES_OR_NO
