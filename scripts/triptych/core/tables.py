"""Input tables, as people type them or save them from a spreadsheet."""

import csv
import io
import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from triptych.core.errors import InputError
from triptych.core.files import open_input

_SEPARATORS = "\t,;"
_MOST_LINES_ABOVE_HEADER = 50
_CONTROLS = re.compile(r"[\x00-\x1f]+")  # a tab in a quoted cell would break the tables we write
_WHOLE_NUMBER = re.compile(r"([0-9]{1,18})([.,]0*)?")


@dataclass(frozen=True)
class Row:
    """The cells of the columns that were asked for and exist."""

    table: str
    line: int
    cells: dict[str, str]

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.table}, line {self.line}: {cause}")

    def get(self, column: str) -> str:
        return self.cells.get(column, "")

    def text(self, column: str) -> str:
        """Return a cell that must not be empty."""
        if column not in self.cells:
            raise InputError(f"{self.table}: there is no column {column!r}")
        if not self.cells[column]:
            raise self.error(f"{column!r} is empty")
        return self.cells[column]

    def integer(self, column: str) -> int:
        """Return a whole number, which a spreadsheet may have written as `562.0`."""
        match = _WHOLE_NUMBER.fullmatch(self.text(column))
        if not match or match[2] in (".000", ",000"):  # that could be thousands
            raise self.error(f"{column!r} is {self.cells[column]!r}, not a plain whole number")
        return int(match[1])


def read_table(
    path: Path,
    required: Sequence[str],
    optional: Sequence[str] = (),
    *,
    quoted: bool = True,
    headerless: re.Pattern[str] | None = None,
) -> Iterator[Row]:
    """Yield the rows that are not empty. Columns are found by name, in any letter case.

    The header is the first line that has all the required columns. If the file's first line
    matches `headerless`, it has none: its tab-separated columns are `required`, then `optional`.
    Unless `quoted`, as in tables that programs write, a quotation mark is an ordinary character.
    """
    wanted = [*required, *optional]
    with open_input(path) as file:
        text = io.TextIOWrapper(file, "utf-8-sig", newline="")
        try:
            top = list(itertools.islice(text, _MOST_LINES_ABOVE_HEADER + 1))
            if headerless and headerless.match("".join(top).lstrip()):
                header, separator, skipped = wanted, "\t", 0
            else:
                header, separator, skipped = _find_header(file.name, top, required)
            if repeated := [name for name in wanted if header.count(name) > 1]:
                raise InputError(f"{file.name}: there are two columns named {repeated[0]!r}")
            places = {name: header.index(name) for name in wanted if name in header}
            lines = itertools.chain(top[skipped:], text)
            for line, cells in _split_rows(file.name, lines, separator, skipped, quoted):
                cells += [""] * (len(header) - len(cells))
                row = Row(file.name, line, {name: cells[at] for name, at in places.items()})
                if skipped and any(cells[len(header) :]):
                    raise row.error(f"more cells than the header; quote any with {separator!r}")
                yield row
        except UnicodeDecodeError as error:
            raise InputError(f"{file.name}: not UTF-8 text; save it as UTF-8 TSV or CSV") from error


def _find_header(
    table: str, lines: list[str], required: Sequence[str]
) -> tuple[list[str], str, int]:
    """Return the column names, the separator, and the number of lines up to the header's end."""
    missing = list(required)
    for number, line in enumerate(lines, 1):
        for separator in _SEPARATORS:
            cells = next(csv.reader([line[: csv.field_size_limit()]], delimiter=separator), [])
            names = [cell.strip(' "\t').removeprefix("#").strip().lower() for cell in cells]
            missing = min(missing, [name for name in required if name not in names], key=len)
            if not missing:
                return names, separator, number
    raise InputError(f"{table}: no header with the column {' and '.join(map(repr, missing))}")


def _split_rows(
    table: str, lines: Iterable[str], separator: str, skipped: int, quoted: bool
) -> Iterator[tuple[int, list[str]]]:
    quoting: Any = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    reader = csv.reader(
        lines, delimiter=separator, quoting=quoting, skipinitialspace=True, strict=True
    )
    line = skipped + 1
    try:
        for raw in reader:
            cells = [_CONTROLS.sub(" ", cell).strip() for cell in raw]
            if any(cells):
                yield line, cells
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{table}, line {line}: badly quoted cell ({error})") from error
