"""The report in Kraken's format, which MultiQC, Pavian, taxpasta and KrakenTools read."""

import collections

import numpy as np

from triptych.core.jit import Array
from triptych.taxonomy.tree import RANKS, Tree

_RANK_CODES = [name[0].upper() for name in (*RANKS, "root")]


def kraken_report(tree: Tree, direct_counts: Array, unclassified: int) -> str:
    """List taxa depth first. The first two rows are there even if empty: readers need them."""
    clade_counts = tree.clade_counts(direct_counts)
    total = max(1, unclassified + clade_counts[0])
    children = collections.defaultdict(list)
    for node in np.argsort(-clade_counts, kind="stable")[
        1 : np.count_nonzero(clade_counts)
    ].tolist():
        children[tree.parents[node]].append(node)

    def line(clade: int, direct: int, code: str, taxid: int, name: str) -> str:
        return f"{100 * clade / total:6.2f}\t{clade}\t{direct}\t{code}\t{taxid}\t{name}\n"

    def subtree(node: int, depth: int) -> str:
        code, name = _RANK_CODES[tree.ranks[node]], "  " * depth + tree.names[node]
        own = line(clade_counts[node], direct_counts[node], code, tree.taxids[node], name)
        return own + "".join(subtree(child, depth + 1) for child in children[node])

    return line(unclassified, unclassified, "U", 0, "unclassified") + subtree(0, 0)
