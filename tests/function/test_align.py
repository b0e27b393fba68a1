"""The vector alignment, against a plain table of scores."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import encode, mutate, random_letters
from triptych.core.alphabets import PROTEIN, RESIDUES
from triptych.core.jit import kernel
from triptych.function import align, scoring

MATRIX = scoring.blosum62()


@kernel
def _align(query, bias, subject, matrix, profile, rows):
    align.fill_profile(query, bias, matrix, profile)
    score = align.best_score(profile, align.count_stripes(len(query)), subject, rows)
    return score, align.trace(profile, query, subject, score, rows) if score else (0, 0, 0, 0)


def fast(query, bias, subject, dtype):
    profile = np.empty(23 * (len(query) + 32), dtype)
    return _align(
        query,
        bias,
        subject,
        MATRIX,
        profile,
        np.empty(align.rows_size(len(query), len(subject)), dtype),
    )


def plain(query, bias, subject):
    """Gotoh's recurrences, a row at a time, then a walk back that prefers pairs to gaps."""
    scores = MATRIX[subject][:, query].astype(int) + bias
    best, down = np.zeros((2, len(subject) + 1, len(query) + 1), int)
    places = np.arange(len(query) + 1)
    for row in range(1, len(subject) + 1):
        down[row] = np.maximum(down[row - 1] - 1, best[row - 1] - 12)
        best[row, 1:] = np.maximum(best[row - 1, :-1] + scores[row - 1], down[row, 1:].clip(0))
        along = np.maximum.accumulate(best[row] + places)[:-1] - places[1:] - 11
        best[row, 1:] = np.maximum(best[row, 1:], along)
    row, at = np.unravel_index(best.argmax(), best.shape)
    end, columns, identities = at, 0, 0
    while here := best[row, at]:
        if here == best[row - 1, at - 1] + scores[row - 1, at - 1]:
            identities += subject[row - 1] == query[at - 1] != 20
            row, at, columns = row - 1, at - 1, columns + 1
        elif here == down[row, at]:
            gap = next(gap for gap in range(1, row) if best[row - gap, at] - 11 - gap == here)
            row, columns = row - gap, columns + gap
        else:
            gap = next(gap for gap in range(1, at) if best[row, at - gap] - 11 - gap == here)
            at, columns = at - gap, columns + gap
    return best.max(), (at, end, columns, identities)


def relative(rng, protein):
    parts, at = [random_letters(rng, rng.randrange(20), RESIDUES)], 0
    while at < len(protein):
        step, gap = rng.randrange(1, 120), rng.choice([1, 2, 5, 40, 90])
        parts.append(mutate(rng, protein[at : at + step], 0.3, RESIDUES + "X"))
        parts.append(random_letters(rng, gap, RESIDUES) if rng.random() < 0.4 else "")
        at += step + gap * (rng.random() < 0.4)
    return "".join(parts)


@pytest.mark.parametrize("dtype", [np.int16, np.int32])
@given(rng=st.randoms(use_true_random=True), length=st.sampled_from([1, 5, 32, 33, 100, 333, 1100]))
def test_alignment_agrees_with_the_plain_one(dtype, rng, length):
    protein = random_letters(rng, length, rng.choice([RESIDUES, "ALS"]))
    query, subject = encode(protein, PROTEIN), encode(relative(rng, protein), PROTEIN)
    bias = np.array(rng.choices([-1, 0, 0, 1], k=length), np.int8)
    assert fast(query, bias, subject, dtype) == plain(query, bias, subject)


@given(st.randoms(use_true_random=True))
def test_scores_agree_with_biopython(rng):
    from Bio.Align import PairwiseAligner

    protein = random_letters(rng, rng.randrange(1, 400), RESIDUES)
    other = relative(rng, protein).replace("X", "A")
    score, _ = fast(
        encode(protein, PROTEIN), np.zeros(len(protein), np.int8), encode(other, PROTEIN), np.int16
    )
    assert score == PairwiseAligner("blastp", mode="local").score(protein, other)
