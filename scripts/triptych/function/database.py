"""A function database: reference entries, their COGs, and the seed index."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from triptych.core.alphabets import RESIDUES, UNKNOWN_RESIDUE
from triptych.core.database import Database, Format, open_database
from triptych.function.index import ENTRY_ALIGNMENT, Index, Reference
from triptych.function.scoring import FREQUENCIES, MATRIX_WIDTH
from triptych.function.search import Library
from triptych.function.seeds import SHAPES, flank_pair_scores

MAX_PROTEIN_LENGTH = 100_000

FORMAT = Format(
    kind="function",
    method="fast",
    version=1,
    arrays={
        "residues": ("u1", (None,)),
        "lengths": ("<i4", (None,)),
        "cog_of_entry": ("<i4", (None,)),
        "offsets": ("<u4", (len(SHAPES), None)),
        "postings": ("<u8", (None,)),
        "seed_bits": ("<i4", (1,)),
        "matrix": ("i1", (len(RESIDUES) + 1, MATRIX_WIDTH)),
    },
    texts=("subjects", "cog_ids", "cog_categories", "cog_names"),
)


@dataclass(frozen=True)
class FunctionDatabase:
    folder: Database
    library: Library

    @classmethod
    def open(cls, path: Path) -> Self:
        folder = open_database(path, FORMAT)
        _check(folder)
        arrays, matrix = folder.arrays, folder.arrays["matrix"]
        blocks = arrays["lengths"] // ENTRY_ALIGNMENT + 1
        starts = np.append(0, np.cumsum(blocks)) * ENTRY_ALIGNMENT
        folder.require(starts[-1] == len(arrays["residues"]), "lengths")
        library = Library(
            Reference(arrays["residues"], starts, arrays["lengths"]),
            Index(arrays["offsets"], arrays["postings"], int(arrays["seed_bits"][0])),
            np.arange(len(blocks), dtype=np.int32).repeat(blocks),
            arrays["cog_of_entry"],
            matrix,
            matrix[:, : len(RESIDUES)] @ FREQUENCIES,
            flank_pair_scores(matrix),
        )
        return cls(folder, library)


def _check(folder: Database) -> None:
    arrays, texts = folder.arrays, folder.texts
    cogs, entries = len(texts["cog_ids"]), len(texts["subjects"])
    folder.require(len(texts["cog_categories"]) == len(texts["cog_names"]) == cogs, "COGs")
    folder.require(len(arrays["lengths"]) == len(arrays["cog_of_entry"]) == entries, "entries")
    folder.require_indices("residues", UNKNOWN_RESIDUE + 1)
    folder.require_indices("lengths", MAX_PROTEIN_LENGTH + 1)
    folder.require_indices("cog_of_entry", cogs)
    folder.require_indices("seed_bits", 64)
    folder.require(arrays["offsets"].shape[1] > 2, "offsets")
    folder.require_offsets("offsets", len(arrays["postings"]))
    folder.require(np.abs(arrays["matrix"].astype(int)).max() <= 20, "matrix")
