"""Proteins to COG functions."""

import collections
import functools
import math
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np

from triptych.core.alphabets import UNKNOWN_RESIDUE
from triptych.core.batches import Batch
from triptych.core.jit import Array
from triptych.core.report import Breakdown
from triptych.core.results import Panel, Rows
from triptych.core.texts import Texts
from triptych.function.builtin import open_builtin
from triptych.function.categories import CATEGORIES
from triptych.function.database import MAX_PROTEIN_LENGTH, FunctionDatabase
from triptych.function.proteins import open_proteins
from triptych.function.scoring import bit_scores, least_scores, search_spaces
from triptych.function.search import Hits, search

PANEL = Panel(
    name="function",
    question="What can they do?",
    columns=(
        "cog",
        "categories",
        "name",
        "subject",
        "identity",
        "query_coverage",
        "evalue",
        "bitscore",
        "stage",
    ),
    statuses=("annotated", "no_hit", "too_short", "too_ambiguous", "too_long"),
    citation="Woods (Sharma et al. 2015, doi:10.1016/j.ygeno.2015.04.001)",
)
ANNOTATED, NO_HIT, TOO_SHORT, TOO_AMBIGUOUS, TOO_LONG = range(5)
MIN_PROTEIN_LENGTH = 10

_PROTEINS_AT_ONCE = 1000  # a whole proteome fits in one batch, and threads should share it
_DNA_REMEDY = "give translated genes or, if they are proteins, say so with --input-type proteins"


class Annotations(NamedTuple):
    status: Array
    hits: Hits
    evalue: Array


class Annotator:
    """Finds each protein's best hit. Safe to call from several threads."""

    def __init__(self, database: FunctionDatabase, *, evalue: float = 1e-6) -> None:
        """`evalue` is the largest to accept. It refers to the whole database."""
        if not 0 < evalue < math.inf:
            raise ValueError("the e-value threshold must be a positive number")
        self.database = database
        self._evalue = evalue
        lengths = database.library.reference.lengths
        self._size = int(lengths.sum()), len(lengths)

    def annotate(self, batch: Batch) -> Annotations:
        known = batch.lengths - batch.count(UNKNOWN_RESIDUE)
        status = np.select(
            [
                batch.lengths < MIN_PROTEIN_LENGTH,
                known < MIN_PROTEIN_LENGTH,
                batch.lengths > MAX_PROTEIN_LENGTH,
            ],
            [TOO_SHORT, TOO_AMBIGUOUS, TOO_LONG],
            NO_HIT,
        )
        spaces = search_spaces(batch.lengths, *self._size)
        queries = np.flatnonzero(status == NO_HIT)
        hits = search(batch, queries, least_scores(spaces, self._evalue), self.database.library)
        status[hits.entry >= 0] = ANNOTATED
        return Annotations(status, hits, spaces * 2 ** -bit_scores(hits.score))


def annotate_proteins(
    sequences: Path,
    *,
    output: Path,
    database: Path | None = None,
    input_type: Literal["proteins"] | None = None,
    evalue: float = 1e-6,
    threads: int = 1,
    force: bool = False,
) -> dict[str, Any]:
    """Annotate a file of proteins, write the results, and return the summary.

    Without `database`, the built-in one is used. Without `input_type`, a file that looks like DNA
    is refused.
    """
    with (
        open_proteins(sequences, None if input_type else _DNA_REMEDY) as batches,
        PANEL.results(output, "proteins", force=force) as results,
    ):
        opened = FunctionDatabase.open(database) if database else open_builtin(threads)
        categories = opened.folder.texts["cog_categories"].tolist()
        compute = functools.partial(_rows, Annotator(opened, evalue=evalue))
        parts = (
            batch.part(at, at + _PROTEINS_AT_ONCE)
            for batch in batches
            for at in range(0, len(batch), _PROTEINS_AT_ONCE)
        )
        tally = results.write_table(parts, compute, len(categories), threads)
        breakdown = _by_first_category(categories, tally.groups)
        return results.write_summary(
            tally, [sequences], opened.folder, {"evalue": evalue}, breakdown
        )


def _rows(annotator: Annotator, batch: Batch) -> Rows:
    status, hits, evalue = annotator.annotate(batch)
    texts, cogs = (
        annotator.database.folder.texts,
        annotator.database.library.cog_of_entry[hits.entry],
    )
    cells = [
        *(texts[name].take(cogs) for name in ("cog_ids", "cog_categories", "cog_names")),
        texts["subjects"].take(hits.entry),
        Texts.of_numbers(100 * hits.identities / np.maximum(hits.columns, 1), 1),
        Texts.of_numbers(
            100 * (hits.query_end - hits.query_start) / np.maximum(batch.lengths, 1), 1
        ),
        Texts.of(f"{value:.2e}" for value in evalue.tolist()),
        Texts.of_numbers(bit_scores(hits.score), 1),
        Texts.constant("seeds", len(batch)),
    ]
    annotated = status == ANNOTATED
    return Rows(batch, status, [cell.where(annotated) for cell in cells], cogs[annotated])


def _by_first_category(categories: list[str], cog_counts: Array) -> Breakdown:
    counts: collections.Counter[str] = collections.Counter()
    for letters, count in zip(categories, cog_counts.tolist(), strict=True):
        counts[letters[:1]] += count
    labelled = {
        f"{letter}: {CATEGORIES.get(letter, 'other')}": counts[letter]
        for letter in dict.fromkeys([*CATEGORIES, *counts])
        if counts[letter]
    }
    return Breakdown("first_categories", "Proteins by the first category of their COG", labelled)
