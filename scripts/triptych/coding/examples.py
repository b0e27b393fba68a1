"""Labelled transcripts, and the damaged reads that training makes of them."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from triptych.coding.features import MIN_KNOWN_BASES
from triptych.coding.hexamers import find_hexamers, longest_orf
from triptych.core.alphabets import DNA, UNKNOWN_BASE
from triptych.core.errors import InputError
from triptych.core.jit import Array
from triptych.core.sequences import open_sequences
from triptych.core.simulate import add_errors

# A fragment of an mRNA with less CDS than this is neither class: it holds nothing that codes.
_LEAST_CDS_IN_READ = 90
_CDS_TAG = re.compile(r"\scds=(\S*)", re.IGNORECASE)


class Example(NamedTuple):
    """`cds` is a slice's bounds, or None for a non-coding transcript."""

    bases: Array
    cds: tuple[int, int] | None
    species: str = ""
    weight: float = 1.0


class Damage(NamedTuple):
    """A kind of read: its least and greatest length, and its error rates per base."""

    lengths: tuple[int, int] | None
    substitution_rate: float = 0.01
    indel_rate: float = 0.005


def read_examples(path: Path, *, coding: bool) -> tuple[list[Example], int]:
    """Return a file's usable transcripts, and the number of the others."""
    examples, unusable = [], 0
    with open_sequences(path, DNA) as batches:
        for batch in batches:
            for title, bases in zip(batch.titles.tolist(), batch, strict=True):
                start, end = find_cds(path, title, bases) if coding else (0, len(bases))
                if np.count_nonzero(bases[start:end] != UNKNOWN_BASE) < MIN_KNOWN_BASES:
                    unusable += 1
                else:
                    examples.append(Example(bases, (start, end) if coding else None))
    return examples, unusable


def find_cds(path: Path, title: str, bases: Array) -> tuple[int, int]:
    """Return the bounds that the title gives as `cds=START-END`, or else the longest ORF's."""
    tag = _CDS_TAG.search(title)
    if tag is None:
        return longest_orf(hexamers_of(bases))[:2]
    bounds = re.fullmatch(r"([0-9]{1,12})(?:-|\.\.)([0-9]{1,12})", tag[1])
    if not bounds or not 1 <= int(bounds[1]) < int(bounds[2]) <= len(bases):
        raise InputError(
            f"{path}: record {title.split()[0]!r} has cds={tag[1]}, "
            f"not START-END within its {len(bases):,} bases"
        )
    return int(bounds[1]) - 1, int(bounds[2])


def hexamers_of(bases: Array) -> Array:
    hexamers = np.empty(len(bases), np.uint16)
    find_hexamers(bases, False, hexamers)
    return hexamers


def draw_balanced(
    examples: Sequence[Example], count: int, rng: np.random.Generator
) -> list[Example]:
    """Draw by weight, with replacement, as many coding as non-coding."""
    drawn = []
    for coding in (True, False):
        members = [example for example in examples if bool(example.cds) == coding]
        weights = np.array([example.weight for example in members])
        drawn += [
            members[at] for at in rng.choice(len(members), count // 2, p=weights / weights.sum())
        ]
    return drawn


def make_repeats(count: int, rng: np.random.Generator) -> list[Array]:
    """Make tandem repeats too imperfect to be masked. They have open frames, and do not code."""
    units = (rng.integers(4, size=rng.integers(1, 13), dtype=np.uint8) for _ in range(count))
    repeats = (np.resize(unit, rng.integers(60, 1500)) for unit in units)
    return [
        add_errors(bases, rng.uniform(0.01, 0.12), rng.uniform(0, 0.01), rng) for bases in repeats
    ]


def make_reads(
    examples: Iterable[Example], damage: Damage, rng: np.random.Generator
) -> tuple[list[Array], Array]:
    """Make a read of each transcript, and return those that have a class, with `is_coding`."""
    reads, is_coding = [], []
    for bases, cds, *_ in examples:
        length = (
            min(int(rng.integers(*damage.lengths)), len(bases)) if damage.lengths else len(bases)
        )
        start = int(rng.integers(len(bases) - length + 1))
        if cds and min(cds[1], start + length) - max(cds[0], start) < min(
            _LEAST_CDS_IN_READ, cds[1] - cds[0]
        ):
            continue
        reads.append(add_errors(bases[start : start + length], *damage[1:], rng))
        is_coding.append(bool(cds))
    return reads, np.array(is_coding, bool)
