"""Tables of abundance: a row for each gene, contig or transcript, and a column for each sample."""

import array
import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from triptych.core.errors import InputError
from triptych.core.jit import Array
from triptych.core.tables import Header, Lines, is_formula, open_lines, possible_headers, rows_below

# What spreadsheets, featureCounts, salmon, kallisto and CoverM call the first column.
_ID_NAMES = re.compile(r"id|name|(gene|contig|transcript|protein|orf|feature|target)[ _]?(id)?")
_NOT_SAMPLES = re.compile(r"chr|start|end|strand|(eff(ective)?_?)?length|description|product")
_THOUSANDS_OR_DECIMALS = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")


@dataclass(frozen=True)
class Counts:
    """`values` has a last row of zeros, for the ids that the table lacks."""

    path: Path
    samples: list[str]
    row_of_id: dict[str, int]
    values: Array

    def rows(self, ids: Iterable[str]) -> Array:
        return np.array([self.row_of_id.get(name, -1) for name in ids], np.int64)


def read_counts(path: Path) -> Counts:
    with open_lines(path) as lines:
        header, id_place = _find_header(lines)
        places = [
            at
            for at, name in enumerate(header.names)
            if name
            and not _ID_NAMES.fullmatch(name.lower())
            and not _NOT_SAMPLES.fullmatch(name.lower())
        ]
        samples = [" ".join(header.names[at].split()) for at in places]
        _check_samples(lines.name, samples)
        row_of_id: dict[str, int] = {}
        values, marks = array.array("d"), {","} if header.separator == ";" else set()
        for line, cells in rows_below(lines, header, quoted=True):
            try:
                if not cells[id_place] or cells[id_place] in row_of_id:
                    raise ValueError(f"the id {cells[id_place]!r} is empty or repeated")
                values.extend([_parse_count(cells[at], marks) for at in places])
            except ValueError as error:
                raise InputError(f"{lines.name}, line {line}: {error}") from error
            row_of_id[cells[id_place]] = len(row_of_id)
    values.extend([0] * len(samples))
    return Counts(path, samples, row_of_id, np.frombuffer(values).reshape(-1, len(samples)))


def _find_header(lines: Lines) -> tuple[Header, int]:
    for header in possible_headers(lines):
        if sum(map(bool, header.names)) < 2 and not (header.names[1:] and header.names[1]):
            continue
        for at, name in enumerate(header.names):
            if _ID_NAMES.fullmatch(name.lower()):
                return header, at
        if not header.names[0]:  # as R and pandas write it
            return header, 0
    raise InputError(f"{lines.name}: no header with the column 'id' and one for each sample")


def _check_samples(table: str, samples: list[str]) -> None:
    if not samples:
        raise InputError(f"{table}: there is no column of counts")
    for sample in samples:
        if samples.count(sample) > 1:
            raise InputError(f"{table}: there are two columns named {sample!r}")
        if is_formula(sample):
            raise InputError(f"{table}: a spreadsheet would run the name {sample!r}; rename it")


def _parse_count(cell: str, marks: set[str]) -> float:
    """`marks` gathers the signs that a point may mark thousands: decimal commas, and `1.234`."""
    if not cell.isdigit():
        is_ambiguous = _THOUSANDS_OR_DECIMALS.fullmatch(cell)
        marks.update("," * ("," in cell), "." * bool(is_ambiguous))
        if len(marks) > 1:
            raise ValueError(
                "a comma or point could mark thousands or decimals; "
                "save the table with tabs, decimal points and no marks for thousands"
            )
    try:
        count = float(cell.replace(",", ".") or 0)
    except ValueError:
        count = math.nan
    if not 0 <= count < math.inf:
        raise ValueError(f"{cell!r} is not a count")
    return count
