"""The result folder that every panel writes: its table, `summary.json` and `report.html`."""

import contextlib
import functools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np

from triptych.core.batches import Batch
from triptych.core.database import Database
from triptych.core.errors import InputError
from triptych.core.jit import Array
from triptych.core.parallel import ordered_map
from triptych.core.progress import log, progress
from triptych.core.report import Breakdown, render_report
from triptych.core.staging import read_record, staged_folder, write_record
from triptych.core.texts import Texts, join_rows

SUMMARY = "summary.json"
REPORT = "report.html"


Item = TypeVar("Item")


class Rows(NamedTuple):
    """A batch's part of the results.

    `statuses` index the panel's statuses, and `cells` are the columns after `id` and `status`.
    `groups` has an entry for each record that the panel wants counted, such as its taxon, and
    `weights` are added up by the same groups. `others` are appended to the files that they name.
    """

    batch: Batch
    statuses: Array
    cells: Sequence[Texts]
    groups: Array
    weights: Array | None = None
    others: Mapping[str, bytes] = {}


class Tally(NamedTuple):
    statuses: dict[str, int]
    groups: Array
    weights: Array


@dataclass(frozen=True)
class Panel:
    """What a panel's results look like. `columns` are those after `id` and `status`."""

    name: str
    question: str
    columns: Sequence[str]
    statuses: Sequence[str]
    citation: str

    @property
    def table(self) -> str:
        return f"{self.name}.tsv"

    @contextlib.contextmanager
    def results(
        self, target: Path, unit: str, other_files: Sequence[str] = (), *, force: bool
    ) -> Iterator["Results"]:
        """Give a writer whose files appear in `target` when the block ends without an error."""
        files = [self.table, *other_files, REPORT]
        with staged_folder(target, SUMMARY, files, force=force) as folder:
            for name in other_files:
                (folder / name).parent.mkdir(exist_ok=True)
                (folder / name).touch()
            yield Results(self, folder, unit, files)

    def read_summary(self, result: Path) -> dict[str, Any]:
        summary = read_record(result / SUMMARY) if result.is_dir() else None
        if (
            not summary
            or summary.get("panel") != self.name
            or not isinstance(summary.get("options"), dict)
        ):
            raise InputError(f"{result}: not a folder of {self.name} results")
        return summary


@dataclass(frozen=True)
class Results:
    panel: Panel
    folder: Path
    unit: str
    files: Sequence[str]

    def write_table(
        self,
        items: Iterable[Item],
        compute: Callable[[Item], Rows],
        groups: int,
        threads: int,
        weight_shape: tuple[int, ...] = (),
    ) -> Tally:
        """Write one row per record, in input order, and count statuses and groups."""
        names = Texts.of(self.panel.statuses)

        def work(item: Item) -> tuple[dict[str, bytes], Rows]:
            rows = compute(item)
            lines = join_rows([rows.batch.ids, names.take(rows.statuses), *rows.cells])
            return {self.panel.table: lines, **rows.others}, rows

        self.write_text(self.panel.table, "\t".join(["id", "status", *self.panel.columns]) + "\n")
        by_status, by_group = np.zeros(len(names), np.int64), np.zeros(groups, np.int64)
        weights = np.zeros((groups, *weight_shape))
        with contextlib.ExitStack() as stack, progress(self.panel.name, self.unit) as update:
            file = functools.cache(
                lambda name: stack.enter_context((self.folder / name).open("ab"))
            )
            for parts, rows in ordered_map(work, items, threads):
                for name, part in parts.items():
                    file(name).write(part)
                np.add.at(by_status, rows.statuses, 1)
                np.add.at(by_group, rows.groups, 1)
                if rows.weights is not None:
                    np.add.at(weights, rows.groups, rows.weights)
                update(int(by_status.sum()), rows.batch.share_read)
        statuses = dict(zip(self.panel.statuses, by_status.tolist(), strict=True))
        return Tally(statuses, by_group, weights)

    def write_text(self, name: str, text: str) -> None:
        (self.folder / name).write_bytes(text.encode(errors="replace"))

    def write_summary(
        self,
        tally: Tally,
        inputs: Iterable[Path],
        database: Database,
        options: Mapping[str, Any],
        breakdown: Breakdown,
        **details: Any,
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
            **details,
            breakdown.key: breakdown.counts,
            "files": self.files,
        }
        if not summary["records"]:
            log.warning("warning: the input holds no %s, so the results are empty", self.unit)
        page = render_report(self.panel.question, self.panel.citation, summary, breakdown)
        self.write_text(REPORT, page)
        write_record(self.folder / SUMMARY, summary)
        return summary
