"""The result folder that every panel writes: its table, `summary.json` and `report.html`."""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from triptych.core.batches import Batch
from triptych.core.database import Database
from triptych.core.jit import Array
from triptych.core.parallel import ordered_map
from triptych.core.progress import log, progress
from triptych.core.report import Breakdown, render_report
from triptych.core.staging import staged_folder, write_record
from triptych.core.texts import Texts, join_rows

SUMMARY = "summary.json"
REPORT = "report.html"


class Rows(NamedTuple):
    """A batch's part of the table.

    `statuses` index the panel's statuses; `cells` are the columns after `id` and `status`; and
    `groups` has an entry for each record that the panel wants counted, such as its taxon.
    """

    statuses: Array
    cells: Sequence[Texts]
    groups: Array


class Tally(NamedTuple):
    statuses: dict[str, int]
    groups: Array


@dataclass(frozen=True)
class Panel:
    """What a panel's results look like. `columns` are those after `id` and `status`."""

    name: str
    question: str
    columns: Sequence[str]
    statuses: Sequence[str]
    citation: str
    other_files: Sequence[str] = ()

    @property
    def table(self) -> str:
        return f"{self.name}.tsv"

    @property
    def files(self) -> list[str]:
        return [self.table, *self.other_files, REPORT]

    @contextlib.contextmanager
    def results(self, target: Path, unit: str, *, force: bool) -> Iterator["Results"]:
        """Give a writer whose files appear in `target` when the block ends without an error."""
        with staged_folder(target, SUMMARY, self.files, force=force) as folder:
            yield Results(self, folder, unit)


@dataclass(frozen=True)
class Results:
    panel: Panel
    folder: Path
    unit: str

    def write_table(
        self, batches: Iterable[Batch], compute: Callable[[Batch], Rows], groups: int, threads: int
    ) -> Tally:
        """Write one row per record, in input order, and count statuses and groups."""
        names = Texts.of(self.panel.statuses)

        def work(batch: Batch) -> tuple[bytes, Rows, float | None]:
            rows = compute(batch)
            lines = join_rows([batch.ids, names.take(rows.statuses), *rows.cells])
            return lines, rows, batch.share_read

        by_status, by_group = np.zeros(len(names), np.int64), np.zeros(groups, np.int64)
        with (
            (self.folder / self.panel.table).open("wb") as table,
            progress(self.panel.name, self.unit) as update,
        ):
            table.write("\t".join(["id", "status", *self.panel.columns]).encode() + b"\n")
            for lines, rows, share_read in ordered_map(work, batches, threads):
                table.write(lines)
                np.add.at(by_status, rows.statuses, 1)
                np.add.at(by_group, rows.groups, 1)
                update(int(by_status.sum()), share_read)
        return Tally(dict(zip(self.panel.statuses, by_status.tolist(), strict=True)), by_group)

    def write_summary(
        self,
        tally: Tally,
        inputs: Iterable[Path],
        database: Database,
        options: Mapping[str, Any],
        breakdown: Breakdown,
    ) -> dict[str, Any]:
        """Write `summary.json` and `report.html`, and return the summary."""
        summary = {
            "panel": self.panel.name,
            "inputs": [path.name for path in inputs],
            "database": database.identity,
            "options": dict(options),
            "unit": self.unit,
            "records": sum(tally.statuses.values()),
            "counts": tally.statuses,
            breakdown.key: breakdown.counts,
            "files": self.panel.files,
        }
        if not summary["records"]:
            log.warning("warning: the input holds no %s, so the results are empty", self.unit)
        page = render_report(self.panel.question, self.panel.citation, summary, breakdown)
        (self.folder / REPORT).write_text(page, encoding="utf-8", errors="replace")
        write_record(self.folder / SUMMARY, summary)
        return summary
