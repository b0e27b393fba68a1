"""Building a function database."""

import zlib
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from triptych.core.batches import Batch
from triptych.core.database import staged_database, write_database
from triptych.core.errors import InputError
from triptych.core.jit import Array
from triptych.core.progress import progress
from triptych.function.database import FORMAT, MAX_PROTEIN_LENGTH
from triptych.function.index import ENTRY_ALIGNMENT, MAX_RESIDUES, build_index, lay_out
from triptych.function.labels import Label, read_labels
from triptych.function.proteins import open_proteins
from triptych.function.scoring import blosum62

_EXAMPLES_IN_MANIFEST = 100


class Entry(NamedTuple):
    """A labelled protein, or a labelled domain of one."""

    subject: str
    cog: str
    residues: Array


def build_database(
    proteins: Path,
    *,
    labels: Path,
    output: Path,
    definitions: Path | None = None,
    name: str | None = None,
    threads: int = 1,
    force: bool = False,
) -> dict[str, Any]:
    """Index the labelled proteins of a FASTA file, and return the manifest.

    The manifest counts what was left out: proteins without a label, and labels without a protein.
    """
    with (
        open_proteins(proteins, "a database is built from proteins") as batches,
        staged_database(output, FORMAT, force=force) as folder,
    ):
        labelled, cogs = read_labels(labels, definitions)
        entries, unlabelled = _collect_entries(proteins, batches, labels, labelled)
        subjects = {entry.subject for entry in entries}
        numbers = {cog: at for at, cog in enumerate(sorted({entry.cog for entry in entries}))}
        reference = lay_out(Batch.of([entry.residues for entry in entries]))
        index = build_index(reference, threads)
        contents: dict[str, Array | list[str]] = {
            "residues": reference.residues,
            "lengths": reference.lengths,
            "cog_of_entry": np.array([numbers[entry.cog] for entry in entries]),
            "offsets": index.offsets,
            "postings": index.postings,
            "seed_bits": np.array([index.seed_bits]),
            "matrix": blosum62(),
            "subjects": [entry.subject for entry in entries],
            "cog_ids": list(numbers),
            "cog_categories": [cogs[cog].categories for cog in numbers],
            "cog_names": [cogs[cog].name for cog in numbers],
        }
        sources = {"proteins": proteins, "labels": labels, "definitions": definitions}
        description = {
            "name": name or output.resolve().name,
            "sources": {role: path.name for role, path in sources.items() if path},
            "included": {
                "proteins": len(subjects),
                "entries": len(entries),
                "residues": int(reference.lengths.sum()),
                "cogs": len(numbers),
            },
            "left_out": {
                "proteins_without_a_label": _sample(unlabelled),
                "labels_without_a_sequence": _sample(labelled.keys() - subjects),
            },
        }
        return write_database(folder, FORMAT, contents, description)


def _collect_entries(
    proteins: Path, batches: Iterable[Batch], table: Path, labels: dict[str, list[Label]]
) -> tuple[list[Entry], list[str]]:
    """Return the entries, and the ids of the proteins that have no label."""
    entries: list[Entry] = []
    unlabelled, total = [], 0
    checksums: dict[str, int] = {}
    with progress("Reading proteins", "entries") as update:
        for batch in batches:
            for subject, residues in zip(batch.ids.tolist(), batch, strict=True):
                if subject not in labels:
                    unlabelled.append(subject)
                elif subject in checksums:
                    if checksums[subject] != zlib.crc32(residues.data):
                        raise InputError(
                            f"{proteins}: two different sequences are named {subject!r}"
                        )
                elif len(residues):
                    checksums[subject] = zlib.crc32(residues.data)
                    for label in labels[subject]:
                        entries.append(_cut_entry(subject, residues, label, table))
                        total += len(entries[-1].residues) + ENTRY_ALIGNMENT
            if total > MAX_RESIDUES:
                raise InputError(
                    f"{proteins}: over the limit of {MAX_RESIDUES:,} labelled residues"
                )
            update(len(entries), batch.share_read)
    if not entries:
        raise InputError(
            f"{proteins}: holds none of the proteins in {table}, such as {min(labels)!r}"
        )
    return entries, unlabelled


def _cut_entry(subject: str, residues: Array, label: Label, table: Path) -> Entry:
    start, end = label.span or (0, len(residues))
    where = f"{table}, line {label.line}"
    if end > len(residues):
        raise InputError(
            f"{where}: the domain ends at {end}, but {subject!r} has {len(residues)} residues"
        )
    if end - start > MAX_PROTEIN_LENGTH:
        raise InputError(
            f"{where}: {subject!r} is over the limit of {MAX_PROTEIN_LENGTH:,} residues"
        )
    return Entry(subject, label.cog, residues[start:end])


def _sample(names: Collection[str]) -> dict[str, Any]:
    return {"count": len(names), "examples": sorted(names)[:_EXAMPLES_IN_MANIFEST]}
