"""A coding model: hexamer scores and the classifier that reads them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from triptych.coding.features import NAMES, Tables
from triptych.coding.hexamers import GC_BINS, TABLE_SIZE
from triptych.coding.rbf import CENTRES, DIMENSIONS, Rbf
from triptych.core.database import Database, Format, open_database

BUILTIN = Path(__file__).parents[1] / "data" / "coding" / "model"

FORMAT = Format(
    kind="coding",
    method="fast",
    version=1,
    arrays={
        "counted": ("<f4", (GC_BINS, TABLE_SIZE)),
        "tuned": ("<f4", (GC_BINS, TABLE_SIZE)),
        "amino_acids": ("u1", (64,)),
        "limits": ("<f8", (2, len(NAMES))),
        "projection": ("<f8", (len(NAMES) + 1, DIMENSIONS)),
        "centres": ("<f8", (CENTRES, DIMENSIONS)),
        "weights": ("<f8", (CENTRES + 1,)),
    },
)
_LARGEST_SCORE = 20


@dataclass(frozen=True)
class CodingModel:
    folder: Database
    tables: Tables
    rbf: Rbf

    @classmethod
    def open(cls, path: Path = BUILTIN) -> Self:
        folder = open_database(path, FORMAT)
        arrays = folder.arrays
        folder.require_indices("amino_acids", 21)
        for name, array in arrays.items():
            folder.require(np.isfinite(array).all(), name)
        for name in ("counted", "tuned"):
            folder.require(np.abs(arrays[name]).max() <= _LARGEST_SCORE, name)
        tables = Tables(*(arrays[name] for name in Tables._fields))
        return cls(folder, tables, Rbf(*(arrays[name] for name in Rbf._fields)))
