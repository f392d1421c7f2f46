"""Which row names a table's columns, and where its examples start."""

import re
from collections import Counter
from itertools import islice, pairwise

from ...core.notation import count, quote
from ...errors import InputError
from ..cells import COMMENT, Cell, RawTable
from ..codecs.numerals import is_number, to_number
from ..options import DataOptions
from ..questions import Findings, OpenQuestion
from .values import is_missing_number, text_of

_FEWEST_ROWS, _MORE_ROWS, _MORE_CELLS = 12, 60, 10_000
_MEASURE = r"(?:[$€£¥%]|°[CF]?|[kcmµn]?[mgslLVAWN][²³23]?|ft[²2]?|in|lbs?|min|h|years?|days?|USD|EUR|k?Pa|k?Hz|pcs)"
_UNIT = re.compile(rf"|\(\D*\)|\[\D*\]|[-=:]+|{_MEASURE}(?:/{_MEASURE})?")
_NO_TABLE = "Found no rows of numbers or categories in the file"


class _Row:
    """One of the first rows, with the columns in which it has `numbers` and `words`."""

    def __init__(self, number: int, cells: list[Cell]) -> None:
        self.number, self.cells = number, [*map(text_of, cells)]
        self.numbers = {at for at, cell in enumerate(cells) if is_number(cell)}
        self.words = {at for at, cell in enumerate(cells) if not is_missing_number(cell)} - self.numbers
        self.extent = max((at + 1 for at, cell in enumerate(self.cells) if cell), default=0)
        self.is_comment = is_comment(cells)
        self.is_units = all(map(_UNIT.fullmatch, self.cells))


def is_comment(cells: list[Cell]) -> bool:
    return bool(re.match(COMMENT, str(cells[0])))


def distinct(names: list[str]) -> list[str]:
    """A column without a name goes by its number, and namesakes get theirs too."""
    names = [" ".join(name.split()) or f"column {number}" for number, name in enumerate(names, 1)]
    times = Counter(names)
    return [f"{name} ({number})" if times[name] > 1 else name for number, name in enumerate(names, 1)]


def read_header(raw: RawTable, options: DataOptions, findings: Findings) -> tuple[list[str], int]:
    """Each column's title, or "", and the first example's row. The header is the fullest row of names above that."""
    rows = _first_rows(raw)
    lines = [row for row in rows if not row.is_comment]
    width, numeric = _shape(lines)
    first = next((row for row in lines if _is_example(row, width, numeric)), lines[0])
    candidates = _rows_of_names(rows[: rows.index(first)], width)
    has_header = bool(candidates) or _holds_names(first, lines[lines.index(first) + 1 :], numeric, options)
    if len(numbers := [str(row.number) for row in candidates]) > 1:
        question = f"Rows {' and '.join(numbers)} both look like a header. Which holds the columns' names?"
        findings.ask(OpenQuestion("header", question, numbers), options.header)
    elif has_header is None:
        at = min(first.words & numeric or first.words or first.numbers)
        question = f"Row {first.number}, column {at + 1} has {quote(first.cells[at])}. Is this row the columns' names?"
        findings.ask(OpenQuestion("header", question, ["yes", "no"]), options.header)

    said = str(options.header or ("yes" if has_header else "no"))
    choices = {"no": None, "yes": [first, *candidates][-1]} | {str(row.number): row for row in rows}
    if said not in choices:
        raise InputError(f"Row {said} is blank, or too far down to be the header", "header")
    header = choices[said]
    body = lines[lines.index(first) :] if header is None else [row for row in lines if row.number > header.number]
    while header and body and (body[0] in candidates or _is_under_names(body[0], first)):
        del body[0]
    if not body:
        raise InputError(f"{_NO_TABLE}, only a header", "file")
    for row in rows[: rows.index(body[0])]:
        if row is not header:
            text = quote(" ".join(filter(None, row.cells[:20])))
            findings.notes.append(f"Skipped row {row.number} above the examples: {text}.")

    titles = _titles(header, width) if header else [""] * width
    if len(titles) == width - 1 and all(titles) and _start_with_row_names(body):
        titles.insert(0, "")  # R, and pandas when printing, give the index no name.
    elif header and len(titles) < width:
        cause = f"Row {header.number} has {count(len(titles), 'name')} but the examples have {width} cells"
        findings.stop(InputError(cause, "file", advice="Give each column a name, so that they can be matched"))
    while len(titles) > width and not titles[-1]:
        titles.pop()
    return titles + [""] * (width - len(titles)), body[0].number


def _first_rows(raw: RawTable) -> list[_Row]:
    rows = (row for block in raw.blocks() for row in block.rows())
    if not (first := list(islice(rows, _FEWEST_ROWS))):
        raise InputError("The file is empty", "file")
    first += islice(rows, min(_MORE_ROWS, _MORE_CELLS // len(first[-1][1])))
    return [_Row(number, cells) for number, cells in first]


def _shape(rows: list[_Row]) -> tuple[int, set[int]]:
    """The table's width and its columns of numbers, as the later half of these rows shows them."""
    sample = [row for row in rows if row.numbers] if any(row.numbers for row in rows[-2:]) else rows
    sample = sample[len(sample) // 2 :]
    lengths = Counter(len(row.cells) for row in sample)
    usual_length = max(lengths, key=lengths.__getitem__, default=0)
    width = max((row.extent for row in sample if len(row.cells) == usual_length), default=0)
    numbers = Counter(column for row in sample for column in row.numbers)
    words = Counter(column for row in sample for column in row.words)
    numeric = {column for column in numbers if numbers[column] >= words[column]}
    if not numeric and (len(lengths) > 2 or len(rows) * width < 2):
        raise InputError(_NO_TABLE, "file")
    return width, numeric


def _is_example(row: _Row, width: int, numeric: set[int]) -> bool:
    """Whether a row, however faulty, is an example rather than names, or a title such as "Exported, 2024"."""
    if row.extent < width:
        return 0 in row.numbers or len(row.numbers) > 1
    return bool(row.numbers) or not (row.words & numeric or (numeric and row.is_units))


def _titles(row: _Row, width: int) -> list[str]:
    """Without the mark of a comment, as in the header that np.savetxt writes."""
    titles = row.cells[1:] if row.cells[0] in ("#", "%") and row.extent != width else row.cells
    return [re.sub(r"^[#%] *(?=\w)", "", title) for title in titles[:1]] + titles[1:]


def _rows_of_names(above: list[_Row], width: int) -> list[_Row]:
    """The last of the rows that name the most columns, after the one right above it if that names as many."""
    names = {row: sum(map(bool, _titles(row, width))) + (not row.cells[0]) for row in above if not row.numbers}
    rows = [row for row in names if 2 * names[row] > width and not row.is_comment]
    rows = rows[:1] + [row for row in rows[1:] if not row.is_units]
    most = min(max((names[row] for row in rows), default=width), width)
    rows = [row for row in rows if names[row] >= most] or [row for row in names if names[row] == width][-1:]
    return [row for row in rows[-2:-1] if row.number + 1 == rows[-1].number and names[row] == most] + rows[-1:]


def _is_under_names(row: _Row, first_example: _Row) -> bool:
    """Whether it holds units or dashes. Letters such as m and g might be categories."""
    return row.is_units and (row.number < first_example.number or not any(map(str.isalpha, row.cells)))


def _holds_names(row: _Row, below: list[_Row], numeric: set[int], options: DataOptions) -> bool | None:
    """Whether the first row is a header though it looks like an example. None if there are signs of both."""
    below = [other for other in below if other.cells != row.cells] or below
    under = [Counter(other.cells[at] for other in below if at < len(other.cells)) for at in range(len(row.cells))]
    known = (options.network and options.network.columns) or ()
    categories = {category for column in known for category in column.categories}
    recurring = {at for at in row.words if row.cells[at] in under[at] or row.cells[at] in categories}
    if not any(cell for at, cell in enumerate(row.cells) if at in numeric):
        # Among words, a category comes again and a name does not.
        if not recurring or any(column.name in row.cells for column in known):
            return True
        return False if 2 * len(recurring) > len(row.words) else None

    # Among numbers, one sign is a word over numbers, or over labels that repeat and do not include it.
    labels = [under[at] for at in row.words if at not in recurring and len(under[at]) < under[at].total()]
    tops_numbers, tops_labels = bool(row.words & numeric), len(labels) == len(row.words) > 0
    # The other is whole numbers in equal steps that count from 0 as pandas does, or are years, or top fractions.
    numbers = [_value(row.cells[at]) for at in sorted(row.numbers)]
    steps = {after - before for before, after in pairwise(numbers)}
    if len(steps) == 1 and min(steps) > 0 and all(row.cells[at].isdecimal() for at in row.numbers):
        is_count = steps == {1} and (numbers[0] == 0 or numbers[0] > 1900)
        tops_fractions = any(_value(cell) % 1 for at in row.numbers for cell in under[at])
        is_long = len(numbers) > 2 and (is_count or tops_fractions or tops_numbers)
        if is_long or (is_count and (tops_fractions or not row.cells[0])):
            return tops_numbers or tops_labels or not row.cells[0] or None
    is_odd = tops_labels and all(len(times) > 1 and min(times.values()) > 1 for times in labels)
    return None if tops_numbers or is_odd else False


def _value(cell: str) -> float:
    return to_number(cell) or to_number(cell, "comma") or 0.0


def _start_with_row_names(rows: list[_Row]) -> bool:
    """Texts that all differ, or whole numbers that rise."""
    firsts = [row.cells[0] for row in rows]
    if all(map(str.isdecimal, firsts)):
        return all(_value(before) < _value(after) for before, after in pairwise(firsts))
    return len(set(firsts)) == len(firsts) and not any(map(is_number, firsts))
