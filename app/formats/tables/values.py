"""The cells of one column, and the kind of thing that they hold."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ...core.maths import Matrix
from ..cells import Cell
from ..codecs.numerals import is_number, may_be_number, to_amount

ColumnKind = Literal["empty", "number", "category", "text"]
Indices = NDArray[np.integer]
Rows = Callable[[], Iterator[Sequence[Cell]]]

MISSING = frozenset(["", "?", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NaT", "NULL", "null"])
# Among words, None and - may be categories.
_MISSING_NUMBER = frozenset([*map(str.lower, MISSING), "none", "-", "--", "–", "—", "."])
_SPREADSHEET_ERROR = re.compile(r"#[A-Z][A-Z/0_]+[!?]|Err:\d{3}")
_MEASUREMENT = re.compile(r"[-+−]?[\d.,]+ ?([^\d\s.,][^\d]{0,7})")
_MOST_CATEGORIES = 60
_MOST_CLASSES = 30
_MOST_GRADES = 12


def is_missing_number(cell: object) -> bool:
    return str(cell).lower() in _MISSING_NUMBER


def is_error(word: str) -> bool:
    return word[:1] in "#E" and bool(_SPREADSHEET_ERROR.fullmatch(word))


def folded(label: str) -> str:
    """The same for labels that differ only in case, width or a final full stop."""
    return unicodedata.normalize("NFKC", label).casefold().removesuffix(".")


def text_of(cell: object) -> str:
    """A cell as the user reads it: without the apostrophe that keeps a spreadsheet from running it as a formula."""
    if isinstance(cell, float):
        return "" if cell != cell else repr(float(cell)).removesuffix(".0")
    text = "" if cell is None else str(cell).strip()
    return text[1:] if text.startswith(("'=", "'+", "'-", "'@")) else text


class Values:
    """`numbers` has NaN for a cell that holds none. A word is any text but a plain number: cat, NA, $5, or nothing."""

    def __init__(
        self, name: str, position: int, numbers: Matrix, words: list[str], word_at: Indices, decimal: str, rows: Rows
    ) -> None:
        self.name, self.numbers, self.words, self.decimal = name, numbers, words, decimal
        self.position = position
        """In the file's rows, from 0."""
        self.word_at = word_at
        """Each cell's place in `words`, or −1. Empty if there are no words."""
        self.rows = rows
        """The table's rows as they were written, since the spelling of a plain number is not kept."""
        self.is_untitled = name == f"column {position + 1}"
        self.unit = _unit_after(words, len(numbers))
        self.strays: Counter[str] = Counter()
        """The words that are neither a number nor a missing one, with how often each occurs."""
        # Words such as $1,200 and TRUE go among the numbers.
        bare = (word.removesuffix(self.unit) for word in words)
        amounts = [to_amount(word, decimal) if may_be_number(word) else None for word in bare]
        cells = np.flatnonzero(word_at >= 0)
        numbers[cells] = np.array(amounts, float)[word_at[cells]]
        for word, amount, times in zip(words, amounts, np.bincount(word_at[cells]).tolist(), strict=True):
            if amount is None and not is_missing_number(word):
                self.strays[word] += times
        self.gaps = int(np.isnan(numbers).sum()) - self.strays.total()
        self.kind = self._kind()
        self.is_worded = self.kind in ("category", "text")

    def _kind(self) -> ColumnKind:
        numbers = len(self.numbers) - self.gaps - self.strays.total()
        slips = {*filter(is_error, self.strays), *filter(is_number, filter(may_be_number, self.strays))}
        texts = [times for word, times in self.strays.items() if word not in slips]
        if not texts:
            return "number" if numbers or self.strays else "empty"
        # A word among numbers is a slip, unless it recurs among few of them (2, 3, 5more), or is one of many codes.
        are_grades = min(texts) > 1 and self.variety <= _MOST_GRADES
        are_codes = len(texts) >= _MOST_GRADES and 10 * sum(texts) >= numbers
        if numbers >= sum(texts) and not (are_grades or are_codes):
            return "number"
        return "category" if self.repeats and self.variety <= _MOST_CATEGORIES else "text"

    @cached_property
    def distinct_numbers(self) -> Matrix:
        return np.unique(self.numbers[self.numbers == self.numbers])

    @cached_property
    def variety(self) -> int:
        """How many different values there are, however they are spelled."""
        return len(self.distinct_numbers) + len({folded(word) for word in self.strays})

    @property
    def is_whole(self) -> bool:
        return self.kind == "number" and not (self.distinct_numbers % 1).any()

    @property
    def repeats(self) -> bool:
        """Whether a value occurs twice, on average."""
        return 2 * self.variety <= len(self.numbers) - self.gaps + 1

    @property
    def has_few_values(self) -> bool:
        return self.repeats and self.variety <= _MOST_CLASSES

    @cached_property
    def labels(self) -> tuple[list[str], Indices]:
        """The column as text: its different spellings, and each cell's place among them, or −1 if it is missing."""
        read_labels([self])
        return self.labels

    def is_missing(self, as_text: bool) -> NDArray[np.bool_]:
        return self.labels[1] < 0 if as_text else np.isnan(self.numbers)

    def first_row_with(self, word: str) -> int:
        return int((self.word_at == self.words.index(word)).argmax())


def _unit_after(words: list[str], cells: int) -> str:
    """What follows the number in every word, as in 39.1 mm. A few such words that repeat are categories."""
    words = [word for word in words if not is_missing_number(word)]
    match = _MEASUREMENT.fullmatch(words[0]) if words else None
    if not match or is_number(match[0]) or len(words) <= min(_MOST_GRADES, (cells + 1) // 2):
        return ""
    return match[1] if all(w.endswith(match[1]) and is_number(w.removesuffix(match[1])) for w in words) else ""


def read_labels(columns: Iterable[Values]) -> None:
    """The `labels` of many columns, in one pass over the table rather than one each."""
    unread = [column for column in columns if "labels" not in vars(column)]
    with_numbers = [column for column in unread if not column.words or (column.word_at < 0).any()]
    rows = islice(with_numbers[0].rows(), len(with_numbers[0].numbers)) if with_numbers else ()
    cells = zip(*([row[column.position] for column in with_numbers] for row in rows), strict=True)
    written = dict.fromkeys(with_numbers, ()) | dict(zip(with_numbers, cells, strict=False))
    for column in unread:
        places: dict[str, int] = {}
        texts = map(text_of, written[column]) if column in written else column.words
        at = np.array([-1 if text in MISSING else places.setdefault(text, len(places)) for text in texts], np.int32)
        vars(column)["labels"] = [*places], at if column in written else at[column.word_at]
