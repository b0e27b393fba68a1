"""Annotating a file, and writing all that comes of it."""

import contextlib
import functools
import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

import numpy as np

from triptych.core import gff
from triptych.core.alphabets import DNA
from triptych.core.batches import Batch
from triptych.core.counts import Counts, read_counts
from triptych.core.errors import InputError
from triptych.core.genetic_codes import genetic_code as find_code
from triptych.core.jit import Array
from triptych.core.pairs import open_pairs
from triptych.core.progress import log
from triptych.core.report import Breakdown
from triptych.core.results import Panel, Results
from triptych.core.sequences import open_sequences
from triptych.core.tables import format_table
from triptych.function import genes, rows, translation
from triptych.function.annotator import Annotator, Method
from triptych.function.builtin import open_builtin
from triptych.function.categories import describe
from triptych.function.database import FunctionDatabase
from triptych.function.profiles import Profile, Rule
from triptych.function.proteins import open_proteins
from triptych.function.queries import STATUSES, Queries, of_proteins

InputType = Literal["proteins", "orfs", "contigs", "reads"]

PANEL = Panel(
    name="function",
    question="What can they do?",
    columns=(*rows.LEADING_COLUMNS, *rows.TRAILING_COLUMNS),
    statuses=STATUSES,
    citation="Woods (Sharma et al. 2015, doi:10.1016/j.ygeno.2015.04.001)",
)
_CONTIG_PANEL = replace(
    PANEL, columns=(*rows.LEADING_COLUMNS, *genes.COLUMNS, *rows.TRAILING_COLUMNS)
)
_UNITS = {"proteins": "proteins", "orfs": "ORFs", "contigs": "genes", "reads": "reads"}
_PROFILES: dict[str, Callable[[Profile], str]] = {
    "cogs.tsv": Profile.cog_table,
    "categories.tsv": Profile.category_table,
    "pathways.tsv": Profile.pathway_table,
    "krona.txt": Profile.krona,
}
_BACTERIAL_CODE = 11
_LETTERS_AT_ONCE = 400_000  # a whole proteome fits in one batch, and threads should share it
_BLOCKS_FOR_ALIGNER = 8  # each start of an outside aligner costs seconds
_DNA_REMEDY = "say what it holds with --input-type orfs, contigs, reads or proteins"


def annotate_sequences(
    sequences: Path,
    mates: Path | None = None,
    *,
    output: Path,
    database: Path | None = None,
    method: Method | None = None,
    input_type: InputType | None = None,
    genetic_code: int | None = None,
    counts: Path | None = None,
    multi_category: Rule = "split",
    write_reads: bool = False,
    threads: int = 1,
    force: bool = False,
) -> dict[str, Any]:
    """Annotate a file, or two of mates, write the results, and return the summary.

    Without `database`, the built-in one is used. Without `input_type`, the file must be of
    proteins, and one that looks like DNA is refused. `counts` is a table of genes by samples.
    Unannotated reads are written only with `write_reads`; other sequences always are.
    """
    method, kind = method or Method(), input_type or "proteins"
    if (mates and kind != "reads") or (method.name == "forest" and kind == "reads"):
        raise ValueError("only reads have mates, and the forest alone cannot take reads")
    if method.name == "woods":
        method.find_aligner(threads)
    inputs, weights = [sequences, *[mates] * bool(mates)], read_counts(counts) if counts else None
    blocks = _BLOCKS_FOR_ALIGNER if method.name == "woods" else 1
    with _open(sequences, mates, input_type, blocks) as stream:
        first = list(itertools.islice(stream, 1))
        unannotated = _name_unannotated(first, len(inputs), kind) * (write_reads or kind != "reads")
        headers = {rows.DOMAINS: format_table(rows.DOMAIN_COLUMNS, ()), rows.BLAST: ""}
        headers |= {genes.GFF: gff.HEADER, genes.PROTEINS: ""} if kind == "contigs" else {}
        panel, unit = (
            _CONTIG_PANEL if kind == "contigs" else PANEL,
            "pairs" if mates else _UNITS[kind],
        )
        with panel.results(
            output, unit, [*_PROFILES, *headers, *unannotated], force=force
        ) as results:
            for name, header in headers.items():
                results.write_text(name, header)
            opened = FunctionDatabase.open(database) if database else open_builtin(threads)
            annotator = Annotator(opened, method, threads)
            writer = rows.RowWriter(annotator, unannotated, weights)
            make_queries, batches, sizes = (
                _query_maker(kind, genetic_code),
                itertools.chain(first, stream),
                [],
            )
            if method.name != "woods":
                batches = itertools.chain.from_iterable(
                    batch.parts(_LETTERS_AT_ONCE) for batch in batches
                )

            def compute(batch: Batch) -> Any:
                sizes.append(len(batch))
                return writer(make_queries(batch))

            samples = weights.samples if weights else []
            own_threads = 1 if method.name == "woods" else threads
            tally = results.write_table(
                batches, compute, writer.groups, own_threads, (len(samples),)
            )
            details = {"contigs": sum(sizes)} if kind == "contigs" else {}
            details |= _check_counts(weights, writer.is_counted, sequences) if weights else {}
            _warn_of_stops(tally.statuses)
            totals = np.column_stack([tally.groups, tally.weights])
            breakdown = _write_profiles(
                results, Profile(annotator.cogs, totals, samples, multi_category)
            )
            options = method.options | {"input_type": kind, "multi_category": multi_category}
            if kind != "proteins":
                options["genetic_code"] = genetic_code or (
                    "11 or 4" if kind == "contigs" else _BACTERIAL_CODE
                )
            return results.write_summary(
                tally, filter(None, inputs), opened.folder, options, breakdown, **details
            )


def _open(
    sequences: Path, mates: Path | None, input_type: InputType | None, blocks: int
) -> contextlib.AbstractContextManager[Iterator[Batch]]:
    if input_type in (None, "proteins"):
        return open_proteins(sequences, None if input_type else _DNA_REMEDY, blocks)
    return open_pairs(sequences, mates, blocks) if mates else open_sequences(sequences, DNA, blocks)


def _query_maker(kind: InputType, genetic_code: int | None) -> Callable[[Batch], Queries]:
    if kind == "proteins":
        return of_proteins
    if kind == "contigs":
        return genes.GeneCaller(genetic_code)
    translate = translation.of_orfs if kind == "orfs" else translation.of_reads
    return functools.partial(translate, code=find_code(genetic_code or _BACTERIAL_CODE))


def _name_unannotated(first: Sequence[Batch], inputs: int, kind: InputType) -> list[str]:
    suffixes = [
        reads.format if kind != "contigs" else "fasta"
        for reads in (first[0].reads if first else ())
    ] or ["fastq" if kind == "reads" else "fasta"] * inputs
    numbers = ["_1", "_2"] if inputs > 1 else [""]
    return [
        f"unannotated{number}.{suffix}" for number, suffix in zip(numbers, suffixes, strict=True)
    ]


def _check_counts(counts: Counts, is_counted: Array, sequences: Path) -> dict[str, int]:
    unused = len(counts.row_of_id) - int(is_counted[:-1].sum())
    if is_counted[-1] and not is_counted[:-1].any():
        raise InputError(f"{counts.path}: it has none of the ids in {sequences}")
    if is_counted[-1]:
        log.warning(
            "warning: some ids are not in %s, and count as zero in its samples", counts.path
        )
    if unused:
        log.warning("warning: %s rows of %s are not in the input", f"{unused:,}", counts.path)
    return {"counts_not_in_input": unused}


def _warn_of_stops(statuses: dict[str, int]) -> None:
    if statuses["inner_stops"] > statuses["no_hit"]:
        log.warning(
            "warning: many ORFs have stop codons inside; check --genetic-code and --input-type"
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
