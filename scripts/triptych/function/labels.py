"""LABELS.tsv and the COG definitions."""

import re
from pathlib import Path
from typing import NamedTuple

from triptych.core.errors import InputError
from triptych.core.tables import Row, read_table

# NCBI's cog-20.def.tab and cog-24.def.tab have no header, and start with these same columns.
_NCBI_DEFINITION = re.compile(r"COG\d+\t")


class Cog(NamedTuple):
    categories: str
    name: str


class Label(NamedTuple):
    """`span` is the slice of the protein that the label covers, or None for all of it."""

    cog: str
    span: tuple[int, int] | None
    line: int


def read_labels(
    path: Path, definitions: Path | None
) -> tuple[dict[str, list[Label]], dict[str, Cog]]:
    """Return each protein's labels, and the COGs. A definition overrules a label's categories."""
    defined = _read_definitions(definitions) if definitions else {}
    cogs: dict[str, Cog] = {}
    labels: dict[str, list[Label]] = {}
    for row in read_table(path, ["protein", "cog"], ["categories", "start", "end"]):
        protein, label = row.text("protein"), Label(row.text("cog"), _span(row), row.line)
        if label.cog not in defined and not row.get("categories"):
            raise row.error(f"{label.cog!r} has no categories, here or in --definitions")
        cog = defined.get(label.cog) or Cog(_categories(row), "")
        if (first := cogs.setdefault(label.cog, cog).categories) != cog.categories:
            raise row.error(
                f"{label.cog!r} has the categories {cog.categories} here and {first} above"
            )
        others = labels.setdefault(protein, [])
        twin = next((other for other in others if other.span == label.span), None)
        if twin is None:
            others.append(label)
        elif twin.cog != label.cog:
            raise row.error(
                f"{protein!r} is {label.cog} here and {twin.cog} on line {twin.line}; "
                "give each domain its own start and end"
            )
    if not labels:
        raise InputError(f"{path}: no proteins are labelled")
    return labels, cogs


def _read_definitions(path: Path) -> dict[str, Cog]:
    cogs: dict[str, Cog] = {}
    for row in read_table(path, ["cog", "categories"], ["name"], headerless=_NCBI_DEFINITION):
        cog = Cog(_categories(row), row.get("name"))
        if cogs.setdefault(row.text("cog"), cog) != cog:
            raise row.error(f"{row.text('cog')!r} is defined otherwise above")
    return cogs


def _categories(row: Row) -> str:
    letters = re.sub(r"[\s,;\[\]]", "", row.text("categories")).upper()
    if not re.fullmatch("[A-Z]+", letters):
        raise row.error(f"'categories' is {row.text('categories')!r}, not letters such as E or EH")
    return letters


def _span(row: Row) -> tuple[int, int] | None:
    if not row.get("start") and not row.get("end"):
        return None
    start, end = row.integer("start"), row.integer("end")
    if not 1 <= start <= end:
        raise row.error(f"the domain {start}-{end} must start at 1 or later, and not after its end")
    return start - 1, end
