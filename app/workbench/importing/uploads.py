"""Files on their way in. Each is sent and parsed once, and then known by its hash while the user makes choices."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import PurePath
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from ...core.network import Network
from ...errors import InputError
from ...formats import Data, OpenedFile, OpenQuestion
from ...formats.cells import Cell
from ...formats.opening import Holding
from ...formats.options import DataOptions, FileOptions, NetworkOptions
from ...formats.questions import Findings, as_list
from ...formats.tables.data import data_of
from ...formats.tables.roles import ROLE_OPTIONS, Roles
from ...formats.tables.table import Table
from ...formats.tables.values import Indices, Values
from ...training.choosing import Kind
from ..state import store
from ..state.document import TableFile

Fresh = Literal["network", "regression", "no"]
"""What new data is given: a fresh network with a hidden layer, one without, or the network on the page."""
_OPTION_FOR = {role: option for option, role in ROLE_OPTIONS.items()}
_BEFORE_ROLES = ("header", "sheet", "decimal", "variables")
_FIRST_ROWS, _FIRST_COLUMNS, _LAST_COLUMNS = 5, 80, 20


class Choices(BaseModel):
    """A file, and what the user has said about it in the Open dialog."""

    model_config = ConfigDict(extra="forbid")

    name: Annotated[str, Field(max_length=300)]
    hash: Annotated[str, Field(max_length=64)] = ""
    on_page: bool = Field(default=False, description="Whether it is the browser's copy of the table on the page.")
    put_aside: bool = False
    options: dict[str, Annotated[str, Field(max_length=10_000)]] = {}
    holds: Holding | None = None
    kind: Kind | None = None
    fresh: Fresh | None = None
    standardize: bool | None = None
    hold_out: bool | None = None
    roles: dict[str, Literal["input", "category", "left_out"]] = {}
    targets: list[str] | None = None

    def said(self, kind: type[FileOptions]) -> dict[str, Any]:
        return {name: said for name, said in self.options.items() if said and name in kind.described()}

    @property
    def for_data(self) -> dict[str, Any]:
        """The answers, roles and targets, as `DataOptions` takes them."""
        options: dict[str, Any] = {} if self.targets is None else {"target": [*self.targets]}
        for name, role in self.roles.items():
            if name not in (self.targets or ()):
                options.setdefault(_OPTION_FOR[role], []).append(name)
        return self.said(DataOptions) | options


@dataclass
class IncomingFile:
    """One file, and how far reading it has come."""

    choices: Choices
    file: OpenedFile | None = None
    findings: Findings = field(default_factory=Findings)
    network: Network | None = None
    data: Data | None = None
    roles: Roles | None = None
    """The file's table, even while something keeps it from being read as examples."""
    others: list["IncomingFile"] = field(default_factory=list)
    """The files that are read with this one: y.csv with X.csv, Theta2.csv with Theta1.csv."""
    is_part: bool = False

    @classmethod
    def of(cls, choices: Choices, content: bytes | None) -> "IncomingFile":
        """Without `content` the file must be in the cache."""
        if content is None:
            file = store.recall(("file", choices.hash, choices.name))
            if not isinstance(file, OpenedFile):
                raise InputError("The server no longer has this file; open it again", "hash")
            return cls(choices, file)
        choices = choices.model_copy(update={"hash": hashlib.sha256(content).hexdigest()})
        try:
            file = OpenedFile(content, choices.name)
        except InputError as error:
            return cls(choices, findings=Findings(obstacle=error))
        store.remember(("file", choices.hash, choices.name), file, len(content) + file.nbytes)
        return cls(choices, file)

    @property
    def title(self) -> str:
        return PurePath(self.choices.name).stem[:100]

    @property
    def error(self) -> str:
        obstacle = self.findings.obstacle
        return "" if obstacle is None or isinstance(obstacle, OpenQuestion) else str(obstacle)

    @property
    def names(self) -> str:
        return " + ".join(incoming.choices.name for incoming in (self, *self.others))

    def take(self, others: list["IncomingFile"], holds: Holding) -> None:
        self.others, self.choices = others, self.choices.model_copy(update={"holds": holds})
        for other in others:
            other.is_part = True

    @property
    def holds(self) -> frozenset[str]:
        if self.file is None or self.is_part or self.choices.on_page:
            return frozenset()
        return frozenset([self.choices.holds]) if self.choices.holds else self.file.holds

    @property
    def shown_columns(self) -> list[Values | None]:
        """None stands for the middle of a table too wide to show."""
        columns = self.roles.table.columns if self.roles else []
        is_wide = len(columns) > _FIRST_COLUMNS + _LAST_COLUMNS
        return [*columns[:_FIRST_COLUMNS], None, *columns[-_LAST_COLUMNS:]] if is_wide else [*columns]

    @property
    def first_rows(self) -> list[Sequence[Cell]]:
        """With a cell at each column's `position`."""
        table = self.roles.table if self.roles else None
        return [*islice(table.columns[0].rows(), min(len(table), _FIRST_ROWS))] if table else []

    @property
    def key(self) -> str:
        """The browser keeps the file under it. Links hold it too, so it must not be the hash that the cache knows."""
        return hashlib.sha256(f"table {self.choices.hash}".encode()).hexdigest()[:32]

    @property
    def record(self) -> TableFile | None:
        """What a document keeps of this table, but for the places of its inputs and targets."""
        if not self.roles:
            return None
        said, rows = self.choices.for_data, len(self.roles.table)
        options = {name: said[name] for name in (*_BEFORE_ROLES, "case") if name in said}
        roles = {name: as_list(said[name]) for name in ROLE_OPTIONS if name in said}
        fields = {"key": self.key, "options": options, "roles": roles, "rows": rows, "inputs": {}, "targets": []}
        return TableFile.model_validate(fields)

    def read_network(self) -> None:
        assert self.file
        others = [other.file for other in self.others if other.file]
        with self.findings.gathering():
            network = self.file.read_network(others, NetworkOptions(**self.choices.said(NetworkOptions)), self.findings)
            self.network = network.replace(name=network.name or (None if self.others else self.title))

    def read_examples(self, network: Network | None) -> None:
        """A table's typed columns are kept while the user chooses their roles."""
        assert self.file
        said, self.data = self.choices.for_data, None
        if network is None:
            said = {name: value for name, value in said.items() if name not in ("inputs", "dummies")}
        with self.findings.gathering():
            options = DataOptions(network=network, **said)
            key = ("table", self.choices.hash, *map(said.get, _BEFORE_ROLES), network and network.columns)
            if not isinstance(found := store.recall(key), Table | Data):
                found = self.file.table_or_data(options, self.findings)
            if isinstance(found, Table) and self.file.tabular:
                store.remember(key, found, found.numbers.nbytes)
            self.take_examples(found, options)

    def take_examples(self, found: Table | Data, options: DataOptions, rows: Indices | None = None) -> None:
        """A table may be taken again, for another network."""
        labels, self.data = self.others[0].file if self.others else None, None
        source = Roles(found, replace(options, target=()) if labels else options) if isinstance(found, Table) else found
        if isinstance(source, Roles):
            self.roles, self.findings = source, source.findings
        with self.findings.gathering():
            data = data_of(source, rows) if isinstance(source, Roles) else source
            self.data = labels.as_labels_of(data, options, self.findings) if labels else data
