"""Annotating a file, and writing all that comes of it."""

import itertools
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from triptych.core.batches import Batch
from triptych.core.counts import read_counts
from triptych.core.progress import log
from triptych.core.report import Breakdown
from triptych.core.results import Panel, Results
from triptych.function import rows
from triptych.function.annotator import Annotator, Method
from triptych.function.builtin import open_builtin
from triptych.function.categories import describe
from triptych.function.database import FunctionDatabase
from triptych.function.inputs import Input
from triptych.function.profiles import Profile, Rule
from triptych.function.queries import STATUSES

PANEL = Panel(
    name="function",
    question="What can they do?",
    columns=rows.LEADING_COLUMNS,
    statuses=STATUSES,
    citation="Woods (Sharma et al. 2015, doi:10.1016/j.ygeno.2015.04.001)",
)
_PROFILES: dict[str, Callable[[Profile], str]] = {
    "cogs.tsv": Profile.cog_table,
    "categories.tsv": Profile.category_table,
    "pathways.tsv": Profile.pathway_table,
    "krona.txt": Profile.krona,
}
_LETTERS_AT_ONCE = 400_000  # a whole proteome fits in one batch, and threads should share it
_BLOCKS_FOR_ALIGNER = 8  # each start of an outside aligner costs seconds


def annotate_sequences(
    source: Input,
    output: Path,
    *,
    database: Path | None = None,
    method: Method | None = None,
    counts: Path | None = None,
    multi_category: Rule = "split",
    write_reads: bool = False,
    threads: int = 1,
    force: bool = False,
) -> dict[str, Any]:
    """Annotate a file, or two of mates, write the results, and return the summary.

    Without `database`, the built-in one is used. `counts` is a table of genes by samples.
    Unannotated reads are written only with `write_reads`; other sequences always are.
    """
    method = method or Method()
    method.check(source)
    is_outside = method.name == "woods"
    weights = read_counts(counts) if counts else None
    panel = replace(PANEL, columns=(*PANEL.columns, *source.columns, *rows.TRAILING_COLUMNS))
    with source.open(_BLOCKS_FOR_ALIGNER if is_outside else 1) as stream:
        first = next(stream, None)
        unannotated = source.unannotated_files(first) * (write_reads or source.kind != "reads")
        headers = rows.FILES | source.files
        files = [*_PROFILES, *headers, *unannotated]
        with panel.results(output, source.unit, files, force=force) as results:
            for name, header in headers.items():
                results.write_text(name, header)
            opened = FunctionDatabase.open(database) if database else open_builtin(threads)
            annotator = Annotator(opened, method, threads)
            writer = rows.RowWriter(source, annotator, unannotated, weights)
            batches: Iterable[Batch] = itertools.chain([first] if first else [], stream)
            if not is_outside:
                batches = (part for batch in batches for part in batch.parts(_LETTERS_AT_ONCE))
            samples = weights.samples if weights else []
            tally = results.write_table(
                batches, writer, writer.groups, 1 if is_outside else threads, (len(samples),)
            )
            if tally.statuses["inner_stops"] > tally.statuses["no_hit"]:
                log.warning("warning: many ORFs hold stops; check --genetic-code and --input-type")
            totals = np.column_stack([tally.groups, tally.weights])
            breakdown = _write_profiles(
                results, Profile(annotator.cogs, totals, samples, multi_category)
            )
            options = method.options | source.options | {"multi_category": multi_category}
            return results.write_summary(
                tally, source.paths, opened.folder, options, breakdown, **writer.finish()
            )


def _write_profiles(results: Results, profile: Profile) -> Breakdown:
    for name, table in _PROFILES.items():
        results.write_text(name, table(profile))
    counts = {
        f"{letter}: {describe(letter)}": round(float(total[0]), 2)
        for letter, total in profile.by_category().items()
        if total[0]
    }
    return Breakdown("categories", "By the category of their COG", counts)
