"""Building a taxonomy database."""

import json
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from triptych.core.alphabets import DNA, UNKNOWN_BASE
from triptych.core.database import staged_database, write_database
from triptych.core.errors import InputError
from triptych.core.jit import Array
from triptych.core.parallel import ordered_map
from triptych.core.progress import progress
from triptych.core.sequences import open_sequences
from triptych.taxonomy.database import FORMAT
from triptych.taxonomy.genomes import Genome, NamedFiles, read_genomes
from triptych.taxonomy.index import MAX_BASES, MAX_HALVES, SLOTS, build_index, count_halves
from triptych.taxonomy.seeds import SPAN
from triptych.taxonomy.tree import Tree

NETWORK_FILE = Path(__file__).parents[1] / "data" / "taxonomy" / "confidence.json"


def build_database(
    table: Path,
    output: Path,
    *,
    taxdump: Path | None = None,
    files: NamedFiles | None = None,
    name: str | None = None,
    threads: int = 1,
    force: bool = False,
) -> dict[str, Any]:
    """Index the genomes that a table lists, and return the manifest.

    The table has the columns `id`, `file`, and `lineage` or, with `taxdump`, `taxid`. All the
    sequences in a file are one genome. Given `files`, as pairs of a name and a path, the table
    refers to them by name. `name` defaults to that of the output folder.
    """
    genomes = read_genomes(table, taxdump, files)
    tree = Tree.of([genome.lineage for genome in genomes])
    network = json.loads(NETWORK_FILE.read_bytes())
    with (
        staged_database(output, FORMAT, force=force) as folder,
        tempfile.TemporaryFile(dir=folder) as spool,
    ):
        sequences, counts = _spool(table, genomes, spool, threads)
        index = build_index(sequences, threads)
        lengths = np.array([len(sequence) for sequence in sequences]) - counts
        contents: dict[str, Array | list[str]] = {
            **index._asdict(),
            "buckets": index.buckets.reshape(-1, SLOTS),
            "genome_ids": [genome.id for genome in genomes],
            "genome_lengths": lengths,
            "lineages": tree.lineages,
            "parents": tree.parents,
            "ranks": tree.ranks,
            "taxids": tree.taxids,
            "taxon_names": tree.names,
            **{f"network_{part}": np.array(weights) for part, weights in network.items()},
        }
        description = {
            "name": name or output.resolve().name,
            "sources": {"table": table.name, "taxids": "NCBI" if taxdump else "minted"},
            "included": [
                {
                    "id": genome.id,
                    "file": genome.file.name,
                    "taxon": genome.lineage[-1].name,
                    "sequences": int(count),
                    "bases": int(length),
                }
                for genome, count, length in zip(genomes, counts, lengths, strict=True)
            ],
            "left_out": [],
        }
        return write_database(folder, FORMAT, contents, description)


def read_genome(path: Path) -> tuple[Array, int]:
    """Return a file's sequences, each followed by an unknown base, and their number."""
    parts, count, has_seed = [], 0, False
    with open_sequences(path, DNA) as batches:
        for batch in batches:
            parts.append(np.insert(batch.codes, batch.offsets[1:], UNKNOWN_BASE))
            count += len(batch)
            unknown = np.flatnonzero(parts[-1] == UNKNOWN_BASE)
            has_seed |= bool(np.diff(unknown, prepend=-1).max() > SPAN)
    if not has_seed:
        raise InputError(f"{path}: holds no sequence with {SPAN} known bases in a row")
    return np.concatenate(parts), count


def _spool(
    table: Path, genomes: Sequence[Genome], spool: BinaryIO, threads: int
) -> tuple[list[Array], Array]:
    """Check and decompress every genome once, and map them from disk for the index's passes."""
    edges, counts, halves = [0], [], 1
    with progress("Reading genomes", "genomes") as update:
        for bases, count in ordered_map(read_genome, [genome.file for genome in genomes], threads):
            spool.write(bases.data)
            edges.append(edges[-1] + len(bases))
            counts.append(count)
            halves += int(count_halves(np.array(len(bases)))) + 1
            if edges[-1] > MAX_BASES or halves > MAX_HALVES:
                raise InputError(
                    f"{table}: the first {len(counts):,} genomes already pass the limit of a "
                    f"database, {MAX_BASES:,} bases in {MAX_HALVES:,} profiles"
                )
            update(len(counts), len(counts) / len(genomes))
    spool.flush()
    return np.split(np.asarray(np.memmap(spool, mode="r")), edges[1:-1]), np.array(counts)
