"""Paired reads: two files read in step, each pair joined into one record."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from triptych.core.alphabets import DNA, UNKNOWN_BASE
from triptych.core.batches import Batch
from triptych.core.errors import InputError
from triptych.core.files import STANDARD_INPUT
from triptych.core.jit import Array, kernel, unsigned
from triptych.core.sequences import open_sequences, started
from triptych.core.texts import Texts


@contextlib.contextmanager
def open_pairs(reads: Path, mates: Path, blocks: int = 1) -> Iterator[Iterator[Batch]]:
    """Open two files of mates. A record is a read, one unknown base, and its mate."""
    if reads == mates or (STANDARD_INPUT not in (reads, mates) and reads.samefile(mates)):
        raise InputError(f"{mates}: the same file was given as reads and as mates")
    with (
        open_sequences(reads, DNA, blocks) as firsts,
        open_sequences(mates, DNA, blocks) as seconds,
    ):
        yield started(_read_in_step(firsts, seconds, reads, mates))


def _read_in_step(
    firsts: Iterator[Batch], seconds: Iterator[Batch], reads: Path, mates: Path
) -> Iterator[Batch]:
    done = 0
    first, second = next(firsts, None), next(seconds, None)
    while first and second:
        count = min(len(first), len(second))
        id_ends = first.ids.ends[:count].copy()
        ours, theirs = first.ids, second.ids
        matched = _match_names(
            ours.data, ours.starts, id_ends, theirs.data, theirs.starts, theirs.ends
        )
        if matched < count:
            raise InputError(
                f"{reads} and {mates}: mates are out of step: "
                f"pair {done + matched + 1} is {ours[matched]!r} and {theirs[matched]!r}"
            )
        offsets = first.offsets[: count + 1] + second.offsets[: count + 1] + np.arange(count + 1)
        codes = np.empty(offsets[-1], np.uint8)
        _join_mates(first.codes, first.offsets, second.codes, second.offsets, codes, offsets)
        ids = Texts(ours.data, ours.starts[:count], id_ends)
        parts = first.part(0, count), second.part(0, count)
        yield replace(parts[0], ids=ids, codes=codes, offsets=offsets, mates=parts)
        done += count
        first = first.part(count, len(first)) or next(firsts, None)
        second = second.part(count, len(second)) or next(seconds, None)
    if first or second:
        shorter, longer = (mates, reads) if first else (reads, mates)
        raise InputError(
            f"{shorter}: mates are out of step: it ends after {done:,} reads, but {longer} has more"
        )


@kernel
def _match_names(
    text: Array, starts: Array, ends: Array, mate_text: Array, mate_starts: Array, mate_ends: Array
) -> int:
    """Count the leading pairs whose names agree, and drop `/1` or `/2` from `ends`.

    Names may also end in `.1` and `.2`, or `_1` and `_2`, as some archives write them.
    """
    for pair in range(len(ends)):
        name = text[starts[pair] : ends[pair]]
        mate = mate_text[mate_starts[pair] : mate_ends[pair]]
        if len(name) != len(mate):
            return pair
        differences = 0
        for at in range(len(name)):
            differences += name[at] != mate[at]
        is_numbered = len(name) > 2 and name[-1] in (ord("1"), ord("2"))
        if is_numbered and name[-2] in (ord("/"), ord("."), ord("_")):
            differences -= name[-1] + mate[-1] == ord("1") + ord("2")
        if differences:
            return pair
        if is_numbered and name[-2] == ord("/"):
            ends[pair] -= 2
    return len(ends)


@kernel
def _join_mates(
    reads: Array,
    read_offsets: Array,
    mates: Array,
    mate_offsets: Array,
    codes: Array,
    offsets: Array,
) -> None:
    for pair in range(len(offsets) - 1):
        read = reads[read_offsets[pair] : read_offsets[pair + 1]]
        mate = mates[mate_offsets[pair] : mate_offsets[pair + 1]]
        joint = offsets[pair] + len(read)
        for at in range(len(read)):
            codes[unsigned(joint - len(read) + at)] = read[at]
        codes[joint] = UNKNOWN_BASE
        for at in range(len(mate)):
            codes[unsigned(joint + 1 + at)] = mate[at]
