"""Masking, seeds, the index and the votes, against plain versions."""

import collections
import math

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import batch_of, encode, mutate, random_letters
from triptych.core.alphabets import PROTEIN, RESIDUES
from triptych.core.jit import kernel
from triptych.function import candidates, index, scoring, seeds

MATRIX = scoring.blosum62()
SEED_GROUPS = ["LVIM", "C", "A", "G", "ST", "P", "FYW", "EDNQ", "KR", "H"]
FLANK_GROUPS = ["A", "R", "N", "D", "C", "Q", "E", "G", "H", "IV", "LM", "K", "FY", "P", "ST", "W"]
QUARTER_BITS = [
    round(-4 * math.log2(sum(scoring.FREQUENCIES[RESIDUES.index(r)] for r in group)))
    for group in SEED_GROUPS
]
FLANK_SCORES = seeds.flank_pair_scores(MATRIX)


@kernel
def _prepare(protein, matrix, expected, sums, masked, bias):
    scoring.mask_repeats(protein, masked)
    scoring.composition_bias(protein, matrix, expected, sums, bias)


@kernel
def _vote(query, shape, built, entry_of_block, flank_scores, ballot):
    return candidates.count_votes(query, shape, built, entry_of_block, flank_scores, ballot)


def group_of(residue, groups):
    return next((number for number, group in enumerate(groups) if residue in group), None)


def plain_seeds(protein, shape, bucket_count):
    """Yield each seed's position, bucket and flank."""
    pattern, padded = seeds.SHAPES[shape], protein + "X" * 30
    gaps = [at for at, mark in enumerate(pattern) if mark == "0"]
    for start in range(len(protein)):
        key = information = 0
        for group in (
            group_of(padded[start + at], SEED_GROUPS)
            for at, mark in enumerate(pattern)
            if mark == "1"
        ):
            if information < 88:
                if group is None:
                    break
                key, information = key * 31 + group + 1, information + QUARTER_BITS[group]
        else:
            flank = [
                group_of(padded[start + at], FLANK_GROUPS) or 0
                for at in [*gaps[:5], -1, -2, -3, -4][:8]
            ]
            yield start, (key * 2654435761 % 2**32 * (bucket_count - 1) >> 32) + 1, flank


def flank_score(one, other):
    return sum(
        int(FLANK_SCORES[one[at] << 12 | one[at + 1] << 8 | other[at] << 4 | other[at + 1]])
        for at in (0, 2, 4, 6)
    )


@settings(max_examples=10)
@given(st.randoms(use_true_random=True), st.sampled_from([0, 1]))
def test_votes_agree_with_the_plain_ones(rng, shape):
    query = random_letters(rng, rng.randrange(30, 400), RESIDUES * 3 + "X")
    entries = [
        mutate(rng, query, rng.choice([0, 0, 0.1, 0.5]), RESIDUES)
        for _ in range(rng.randrange(1, 60))
    ]
    reference = index.lay_out(batch_of(entries, PROTEIN))
    built = index.build_index(reference, threads=2)
    bucket_count = built.offsets.shape[1] - 1

    postings, votes = collections.defaultdict(list), collections.Counter()
    for entry, protein in enumerate(entries):
        for _, bucket, flank in plain_seeds(protein, shape, bucket_count):
            postings[bucket].append((entry, flank))
    for _, bucket, flank in plain_seeds(query, shape, bucket_count):
        for entry, other in postings[bucket]:
            if (score := flank_score(flank, other)) >= 6:
                votes[entry] += score + 8

    ballot = candidates.Ballot.for_sizes(len(query), len(entries))
    entry_of_block = np.arange(len(entries)).repeat(
        np.diff(reference.starts) // index.ENTRY_ALIGNMENT
    )
    count = _vote(encode(query, PROTEIN), shape, built, entry_of_block, FLANK_SCORES, ballot)
    found = {ballot.rows[key & 0xFFFFFFFF, 0]: key >> 32 for key in ballot.most_voted[:count]}
    assert (
        list(found.values()) == sorted(votes.values(), reverse=True)[: candidates.MOST_CANDIDATES]
    )
    assert found.items() <= votes.items()


@given(st.randoms(use_true_random=True))
def test_masking_and_bias_agree_with_the_plain_ones(rng):
    repeat = mutate(
        rng, random_letters(rng, rng.randrange(1, 15), RESIDUES) * rng.randrange(40), 0.08, RESIDUES
    )
    protein = encode(
        repeat.join(random_letters(rng, rng.randrange(1, 50), RESIDUES) for _ in "ab"), PROTEIN
    )
    expected = MATRIX[:, :20] @ scoring.FREQUENCIES
    masked, bias = np.empty_like(protein), np.empty(len(protein), np.int8)
    _prepare(protein, MATRIX, expected, np.empty(32, np.int16), masked, bias)

    plain = protein.copy()
    for period in range(1, 13):
        same = protein[:-period] == protein[period:]
        for end in range(1, len(same) + 1):
            if same[max(end - 24, 0) : end].sum() >= 20:
                plain[max(end - 24, 0) : end + period] = 20
    assert masked.tolist() == plain.tolist()
    for at, residue in enumerate(protein):
        around = [*protein[max(at - 20, 0) : at], *protein[at + 1 : at + 21]]
        assert bias[at] == math.floor(expected[residue] - MATRIX[residue, around].mean() + 0.5)
