"""A taxonomy database: the seed index, its genomes' taxa, and the confidence network."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from triptych.core.database import Database, Format, open_database
from triptych.core.jit import Array, kernel
from triptych.taxonomy.confidence import FEATURES, HIDDEN_UNITS, OUTCOMES, Network
from triptych.taxonomy.index import NO_POSTING, SLOTS, Index
from triptych.taxonomy.tree import RANKS, ROOT_RANK, Tree

FORMAT = Format(
    kind="taxonomy",
    method="fast",
    version=1,
    arrays={
        "buckets": ("<u4", (None, SLOTS)),
        "overflow": ("<u4", (None,)),
        "genome_of_half": ("<i4", (None,)),
        "genome_lengths": ("<i8", (None,)),
        "lineages": ("<i4", (None, len(RANKS))),
        "parents": ("<i4", (None,)),
        "ranks": ("<i4", (None,)),
        "taxids": ("<i8", (None,)),
        "network_limits": ("<f4", (2, FEATURES)),
        "network_hidden": ("<f4", (FEATURES + 1, HIDDEN_UNITS)),
        "network_output": ("<f4", (HIDDEN_UNITS + 1, OUTCOMES)),
    },
    texts=("genome_ids", "taxon_names"),
)


@dataclass(frozen=True)
class TaxonomyDatabase:
    folder: Database
    index: Index
    tree: Tree
    network: Network

    @classmethod
    def open(cls, path: Path) -> Self:
        folder = open_database(path, FORMAT)
        _check(folder)
        arrays, names = folder.arrays, folder.texts["taxon_names"].tolist()
        return cls(
            folder,
            Index(arrays["buckets"].ravel(), arrays["overflow"], arrays["genome_of_half"]),
            Tree(arrays["parents"], arrays["ranks"], arrays["taxids"], names, arrays["lineages"]),
            Network(*(arrays[f"network_{part}"] for part in Network._fields)),
        )


def _check(folder: Database) -> None:
    arrays = folder.arrays
    genomes, taxa = len(folder.texts["genome_ids"]), len(folder.texts["taxon_names"])
    parents, ranks = arrays["parents"], arrays["ranks"]
    folder.require(len(arrays["lineages"]) == len(arrays["genome_lengths"]) == genomes, "genomes")
    folder.require(len(parents) == len(ranks) == len(arrays["taxids"]) == taxa, "taxa")
    folder.require_indices("genome_of_half", genomes)
    folder.require_indices("lineages", taxa)
    folder.require_indices("parents", taxa)
    folder.require_indices("ranks", ROOT_RANK + 1)
    folder.require((parents[1:] < np.arange(1, taxa)).all(), "parents")
    folder.require((ranks[parents[1:]] > ranks[1:]).all(), "ranks")
    folder.require(len(arrays["genome_of_half"]).bit_count() == 1, "genome_of_half")
    folder.require(len(arrays["buckets"]) > 0, "buckets")
    folder.require(_links_are_inside(arrays["buckets"], arrays["overflow"]), "buckets")


@kernel
def _links_are_inside(buckets: Array, overflow: Array) -> bool:
    for bucket in range(len(buckets)):
        link = max(buckets[bucket, SLOTS - 1] - NO_POSTING, 0)
        if link >= len(overflow) or link + overflow[link] + SLOTS >= len(overflow):
            return False
    return True
