"""What the page asks about the user's files. No document holds those, so the browser sends them along."""

from typing import Any

from ...figures.printing.templating import render
from ...formats import OpenedFile
from ...formats.tables.values import read_labels
from ..actions.files import OpenFiles
from ..importing.work_file import table_in
from .base import Query, Subject


class Preview(Query, name="preview"):
    """What these files would do, if they were opened."""

    files: list[Any]

    def answer(self, subject: Subject) -> dict[str, Any]:
        plan = OpenFiles(files=self.files).plan(subject.workspace, subject.context)
        table = plan.workspace and plan.workspace.examples.table
        keys = [None if incoming.choices.on_page else incoming.key for incoming in plan.incoming_files]
        return {
            # The file that the browser must keep, for results to come back beside its table.
            "table": {"key": table.key, "file": keys.index(table.key)} if table and table.key in keys else None,
            "html": render("dialogs/preview.html", plan=plan),
            "hashes": [incoming.choices.hash for incoming in plan.incoming_files],
            "ready": plan.workspace is not None,
            "needsTable": plan.needs_table,
            "needsALook": plan.needs_a_look,
        }


class RowNames(Query, name="row_names"):
    """Of the columns that the network does not use, the one that tells the most rows apart, such as an id."""

    def answer(self, subject: Subject) -> dict[str, Any] | None:
        files, file = subject.context.files, subject.document.examples.table
        if not (files and file):
            return None
        used = {*file.inputs.values(), *file.targets}
        unused = [
            column
            for place, column in enumerate(table_in(OpenedFile(files[0].content), file).columns)
            if place not in used
        ]
        read_labels(unused)
        column = max(unused, key=lambda column: len(column.labels[0]), default=None)
        if column is None or len(column.labels[0]) < 2:
            return None
        labels, at = column.labels
        return {"column": column.name, "names": [labels[index] if index >= 0 else "" for index in at.tolist()]}
