"""Each column's role: as the user says, else as the network has it, else by what the column holds."""

import re
import unicodedata
from collections.abc import Sequence

from ...core.columns import Column, Role
from ...core.notation import listing, quote
from ...errors import InputError
from ..options import DUMMIES, NO_TARGET, DataOptions
from ..questions import OpenQuestion, as_list
from . import guesses
from .header import distinct
from .table import Table
from .values import Values, folded, read_labels

ROLE_OPTIONS: dict[str, Role] = {"numbers": "input", "categories": "category", "ignore": "left_out", "target": "target"}
_MOST_COMPARED = 100


class Roles:
    """How a table and a network meet, which depends on those two and the options alone.

    Every column gets a role even if the `findings` hold an obstacle, so that a dialog can show them.
    """

    def __init__(self, table: Table, options: DataOptions) -> None:
        self.table, self.options, self.findings = table, options, table.findings.continued()
        self.said = {column: role for option, role in ROLE_OPTIONS.items() for column in self._named_by(option)}
        self.reasons = {c: why for c, why in guesses.reasons_to_leave_out(table).items() if c not in self.said}
        """Why a column would be left out, by what it holds."""
        self.is_guess = False
        """Whether neither the user, the network nor the file says which column is the target."""
        self._known = (options.network and options.network.columns) or ()
        named = [*map(Column, (options.network and options.network.inputs) or ())]
        self.wanted = [column for column in self._known if column.inputs] or named
        """The columns that the network reads, if it names them."""
        if self._has_all(named) and not self._has_all(self.wanted):
            self._known, self.wanted = (), named  # Such a table, with a column "sex = female", is prepared already.

        listed = self._named_by("inputs")
        placed = self._placed(listed)
        matched = listed or [placed[column] for column in self.wanted if placed]
        self.by_name = bool(listed) or self._has_all(self.wanted)
        """Whether the table has every name that the network asks for, or the user has said which is which."""
        self.targets = self._named_by("target") if options.target is not None else self._targets(matched, placed)
        """In the order of y."""
        if options.network:
            self.targets = [self.targets[at] for at in options.network.output_order([c.name for c in self.targets])]
        self.inputs = matched or self._inputs_by_kind()
        """In the order of x."""
        follows = len(self.inputs) == len(self.wanted) and bool(self._known or matched or not table.named)
        self.remembered: dict[Values, Column] = dict(zip(self.inputs, self.wanted, strict=True)) if follows else {}
        """How the network reads each input, if it says."""
        self._roles: dict[Values, Role] = dict.fromkeys(self.targets, "target")
        self._roles |= {column: self._kind_of_input(column) for column in self.inputs}
        self._roles |= {column: known.role for column, known in self.remembered.items()}
        self._account_for_inputs()

    def of(self, column: Values) -> Role:
        return self._roles.get(column, "left_out")

    def why_left_out(self, column: Values) -> str | None:
        """Unless the user said so."""
        return None if column in self._roles or column in self.said else self.reasons.get(column, "not an input")

    @property
    def wanted_names(self) -> list[str]:
        return [column.name for column in self.wanted]

    def excess(self, columns: Sequence[Values]) -> int | None:
        """How many more inputs these columns give than the network takes, if there is one."""
        if self._known:
            return len(columns) - len(self.wanted)
        if self.options.inputs_wanted is None:
            return None
        categories = [column for column in columns if self._kind_of_input(column) == "category"]
        read_labels(categories)
        values = sum(len({*map(str if self.options.case == "keep" else folded, c.labels[0])}) for c in categories)
        return len(columns) - len(categories) + values - self.options.inputs_wanted

    def _named_by(self, option: str) -> list[Values]:
        """The columns that an option gives, by name or else by number from 1."""
        said, columns = getattr(self.options, option), self.table.columns
        names, by_number = [column.name for column in columns], {str(c.position + 1): c for c in columns}
        if said is None or said == "" or (option == "target" and said == NO_TARGET and said not in names):
            return []
        is_one = isinstance(said, int) or (isinstance(said, str) and places_of([said], names) != [None])
        wanted, found = [str(said)] if is_one else as_list(said), []
        for name, place in zip(wanted, places_of(wanted, names), strict=True):
            if column := by_number.get(name) if place is None else columns[place]:
                found.append(column)
            else:
                cause = f"There is no column {quote(name)}; the columns are {listing(names, 12)}"
                self.findings.stop(InputError(cause, option))
        return list(dict.fromkeys(found))

    def _has_all(self, columns: Sequence[Column]) -> bool:
        places = set(places_of([column.name for column in columns], self.table.names))
        return len(places - {None}) == len(columns) > 0

    def _placed(self, listed: list[Values]) -> dict[Column, Values]:
        """The network's columns among the table's: by name, or by order if the table has none of their names."""
        known, names = self._known or self.wanted, self.table.names
        places = dict(zip(known, places_of([column.name for column in known], names), strict=True))
        lacking = [column.name for column in self.wanted if places[column] is None] or self.wanted_names
        if self._has_all(self.wanted):
            return {column: self.table.columns[place] for column, place in places.items() if place is not None}
        shares_names = any(places[column] is not None for column in self.wanted) or _are_crossed(
            self.wanted_names, names
        )
        if not shares_names or are_placeholders(self.wanted_names):
            return self._placed_by_order(listed)
        cause = f"The network takes {listing(self.wanted_names)}, but the table has no {listing(lacking)}"
        if len(names) < len(self.wanted):
            self.findings.stop(InputError(cause, "file"))
        question = OpenQuestion("inputs", f"{cause}. Which column is each input?", names, count=len(self.wanted))
        self.findings.ask(question, listed or None)
        return {}

    def _placed_by_order(self, listed: list[Values]) -> dict[Column, Values]:
        """New rows may lack the target, or what the network leaves out, or both."""
        known, by_name = [*self._known], {column.name: column for column in self._known}
        if by_name.keys() == set(numbered := distinct([""] * len(known))):
            known = [by_name[name] for name in numbered]  # As in the file, which need not be as in x and y.
        columns, fits = [c for c in self.table.columns if self.reasons.get(c) != guesses.A_RESULT], []
        for lacking in ((), ("target",), ("left_out",), ("target", "left_out")):
            layout = [column for column in known if column.role not in lacking]
            placed = dict(zip(layout, columns, strict=False))
            if len(layout) == len(columns) and all(self.said.get(placed[c], c.role) == c.role for c in layout):
                fits.append(placed)
        if fits and any(fits[0][column] is not fits[-1][column] for column in self.wanted):
            question = "The table lacks either the target or what the network leaves out. Which columns are its inputs?"
            names = [column.name for column in columns]
            self.findings.ask(OpenQuestion("inputs", question, names, count=len(self.wanted)), listed or None)
        return fits[0] if fits and not listed else {}

    def _targets(self, inputs: list[Values], placed: dict[Column, Values]) -> list[Values]:
        """The network's own, else the column that is called so, else a guess that is told, or else a question."""
        spare = [c for c in self.table.columns if c not in inputs and self.reasons.get(c) != guesses.A_RESULT]
        could = [c for c in spare if c not in self.said and self.reasons.get(c) not in (guesses.AN_ID, "empty")]
        called = guesses.called_target(self.table, could)
        if self._known and placed:
            own = [placed.get(column) for column in self._known if column.role == "target"]
            if own and all(column in spare and column not in self.said for column in own):
                return [column for column in own if column and column.kind != "empty"]
            could = called = [column for column in called if column not in placed.values()]
        if not inputs:
            return self._last_as_target([c for c in spare if self.said.get(c) != "left_out"], could, called)
        likely = called or [column for column in could if column not in self.reasons] or could
        if len(likely) > 1:
            return [] if self.options.predicting else self._ask_for_target("Several columns are not inputs.", could)
        return likely if called or not likely else self._guessed(likely[0], "it is not an input")

    def _last_as_target(self, columns: list[Values], could: list[Values], called: list[Values]) -> list[Values]:
        """Of the `columns`, some `could` be the target, and some of those are `called` so."""
        if not could or sum(self.reasons.get(column) != guesses.AN_ID for column in columns) < 2:
            return []
        if could[-1] in called:
            return could[-1:]
        if called:
            return self._ask_for_target(f"{quote(called[0].name)} is named like the target.", could, called[0].name)
        last, excess = columns[-1], self.excess([column for column in columns if column not in self.reasons])
        if excess == 0 and not (last in could and last in self.reasons):
            return []  # The network takes every column, and the last is no text that could be labels.
        has_index = len(could) > 2 and not self.table.named and guesses.counts_rows(self.table, could[0])
        doubt = guesses.doubt_about_last([c for c in could[has_index:] if c is not last], last, self.reasons.get(last))
        if last in self.said or (has_index and excess == 1 and not (last.is_worded or last.has_few_values)):
            doubt = "it may be an input"
        if doubt:
            return self._ask_for_target(f"The last column, {quote(last.name)}, is in doubt: {doubt}.", could)
        return self._guessed(last, "it is last")

    def _guessed(self, target: Values, why: str) -> list[Values]:
        self.is_guess = True
        note = f"The file does not say which column is the target. {quote(target.name)} was taken, since {why}."
        self.findings.notes.append(note)
        return [target]

    def _ask_for_target(self, doubt: str, columns: Sequence[Values], example: str | None = None) -> list[Values]:
        names = [column.name for column in columns]
        self.findings.ask(OpenQuestion("target", f"{doubt} Which column is the target?", names, example=example), None)
        return []

    def _inputs_by_kind(self) -> list[Values]:
        """Every other column of numbers or categories, but for a first one that only numbers the rows or is all 1."""
        withheld = {*self.targets, *self.reasons, *(c for c, role in self.said.items() if role == "left_out")}
        inputs = [column for column in self.table.columns if column not in withheld]
        if len(inputs) > 1 and (first := inputs[0]).kind == "number" and first not in self.said:
            excess, counts_rows = self.excess(inputs), guesses.counts_rows(self.table, first)
            # Beside a single other input, 1, 2, 3 is more likely a small example than a row number.
            is_id = (counts_rows and (excess or len(inputs) > 2)) or guesses.holds_long_ids(self.table, first)
            if is_id and (excess == 1 or (excess is None and not self.table.named)):
                self.reasons[inputs.pop(0)] = guesses.AN_ID
            elif excess == 1 and (first.numbers == 1).all():
                self.reasons[inputs.pop(0)] = "the bias, all ones"
            elif excess is None and self.table.named and counts_rows:
                self.findings.notes.append(f"{quote(first.name)} counts the rows. Leave it out if that is all it does.")
        categories = [column for column in inputs if self._kind_of_input(column) == "category"]
        if not (categories and self.options.network) or self._known or self.excess(inputs) != 0:
            return inputs
        # That the widths agree does not say where the network's maker put the inputs of the categories.
        question = (
            f"The network does not name its inputs, and {quote(categories[0].name)} gives one for each value, in "
            "sorted order. Do such inputs stand in place, last (as from pandas.get_dummies) or first?"
        )
        self.findings.ask(OpenQuestion("dummies", question, DUMMIES), self.options.dummies)
        numbers = [column for column in inputs if column not in categories]
        return {"last": numbers + categories, "first": categories + numbers}.get(self.options.dummies or "", inputs)

    def _kind_of_input(self, column: Values) -> Role:
        if (said := self.said.get(column)) in ("input", "category"):
            return said
        return "category" if column.is_worded else "input"

    def _account_for_inputs(self) -> None:
        if not self.inputs:
            self.findings.stop(InputError("No column is left to be an input", "target"))
        if taken := [column for column in self.inputs if self.said.get(column) in ("target", "left_out")]:
            cause = f"Column {quote(taken[0].name)} cannot be an input and also a target or left out"
            self.findings.stop(InputError(cause, "inputs"))
        goes_by_order = self.table.named and not self.by_name and len(self.inputs) == len(self.wanted)
        if goes_by_order and not are_placeholders(self.wanted_names):
            names = listing(self.wanted_names)
            self.findings.notes.append(f"No column has one of the network's names, so they are taken as {names}.")


def places_of(wanted: Sequence[str], names: Sequence[str]) -> list[int | None]:
    """By the exact name, else by the only one that differs in no more than case, spaces and punctuation."""
    exact = {name: place for place, name in enumerate(names)}
    loose: dict[str, int | None] = {}
    for place, name in enumerate(map(_bare, names)):
        loose[name] = None if name in loose else place
    return [exact.get(name, loose.get(_bare(name))) for name in wanted]


def are_placeholders(names: Sequence[str]) -> bool:
    return all(re.fullmatch(r"(?:x|column)\d+", _bare(name)) for name in names)


def _are_crossed(wanted: Sequence[str], names: Sequence[str]) -> bool:
    """Whether a name such as age_years stands in another place than age does."""
    ours, theirs = ([*map(_bare, each[:_MOST_COMPARED])] for each in (wanted, names))
    for place, name in enumerate(ours):
        alike = [
            at for at, other in enumerate(theirs) if min(len(name), len(other)) > 2 and (name in other or other in name)
        ]
        if alike and place not in alike:
            return True
    return False


def _bare(name: str) -> str:
    return re.sub(r"[\s_.()\[\]-]+", "", unicodedata.normalize("NFKC", name).casefold())
