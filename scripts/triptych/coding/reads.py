"""The damaged reads that training makes of transcripts, and sequence that is no transcript."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from triptych.coding.examples import Example
from triptych.core.batches import Batch
from triptych.core.jit import Array
from triptych.core.simulate import add_errors, add_errors_to_all

# A fragment of an mRNA with less CDS than this is neither class: it holds nothing that codes.
_LEAST_CDS_IN_READ = 90


class Damage(NamedTuple):
    """A kind of read: its least and greatest length, and its error rates per base."""

    lengths: tuple[int, int] | None
    substitution_rate: float = 0.01
    indel_rate: float = 0.005


CLEAN, EST = Damage(None, 0, 0), Damage((300, 800))


def draw_balanced(
    examples: Sequence[Example], count: int, whole: bool, rng: np.random.Generator
) -> Array:
    """Draw the numbers of examples by weight, with replacement, as many coding as non-coding."""
    weights = np.array([one.weight * (one.is_whole or not whole) for one in examples])
    is_coding = np.array([bool(one.cds) for one in examples])
    chances = (weights * wanted for wanted in (is_coding, ~is_coding))
    return np.concatenate([rng.choice(len(own), count // 2, p=own / own.sum()) for own in chances])


def make_reads(
    examples: Sequence[Example], sources: Array, damage: Damage, rng: np.random.Generator
) -> tuple[Batch, Array]:
    """Make a read of each of `sources`. Return those that have a class, and their sources."""
    sizes = np.array([len(examples[source].bases) for source in sources])
    first, last = np.array([examples[source].cds or (0, 0) for source in sources]).T
    lengths = (
        np.minimum(rng.integers(*damage.lengths, len(sizes)), sizes) if damage.lengths else sizes
    )
    starts = rng.integers(sizes - lengths + 1)
    inside = np.minimum(last, starts + lengths) - np.maximum(first, starts)
    kept = (last == 0) | (inside >= np.minimum(_LEAST_CDS_IN_READ, last - first))
    pieces = zip(sources[kept], starts[kept], lengths[kept], strict=True)
    reads = Batch.of([examples[source].bases[at : at + length] for source, at, length in pieces])
    if damage.substitution_rate or damage.indel_rate:
        reads = add_errors_to_all(reads, *damage[1:], rng)
    return reads, sources[kept]


def make_decoys(count: int, rng: np.random.Generator) -> Batch:
    """Make random DNA, and tandem repeats too imperfect to be masked. Both have open frames."""
    decoys = []
    for gc in rng.uniform(0.18, 0.72, count - count // 4):
        chances = np.array([1 - gc, gc, gc, 1 - gc]) / 2
        decoys.append(rng.choice(4, rng.integers(100, 3000), p=chances).astype(np.uint8))
    for _ in range(count // 4):
        unit = rng.integers(4, size=rng.integers(1, 13), dtype=np.uint8)
        rates = rng.uniform(0.01, 0.12), rng.uniform(0, 0.01)
        decoys.append(add_errors(np.resize(unit, rng.integers(60, 1500)), *rates, rng))
    return Batch.of(decoys)
