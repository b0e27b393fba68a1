"""BLOSUM62 scores: their correction for composition, and their statistics."""

import numpy as np

from triptych.core.alphabets import RESIDUES, UNKNOWN_RESIDUE
from triptych.core.jit import Array, helper, unsigned

# Per thousand residues of the COG 2003 release, in the order of RESIDUES.
_COUNTS = np.array(
    [92, 56, 38, 54, 10, 35, 64, 74, 21, 65, 102, 53, 24, 41, 44, 60, 52, 12, 30, 73]
)
FREQUENCIES = _COUNTS / _COUNTS.sum()
MATRIX_WIDTH = 32  # rows are padded to a whole vector

# BLAST's parameters for BLOSUM62 with gap costs 11 and 1.
_LAMBDA, _K, _ALPHA, _BETA = 0.267, 0.041, 1.9, -30

_BIAS_REACH = 20
_REPEAT_WINDOW, _REPEAT_MATCHES, _LONGEST_PERIOD = 24, 20, 12


def blosum62() -> Array:
    """Return the matrix, in which an unknown residue scores -1 against everything."""
    from Bio.Align import substitution_matrices

    scores = substitution_matrices.load("BLOSUM62")
    matrix = np.full((len(RESIDUES) + 1, MATRIX_WIDTH), -1, np.int8)
    matrix[: len(RESIDUES), : len(RESIDUES)] = [[scores[a][b] for b in RESIDUES] for a in RESIDUES]
    return matrix


def bit_scores(scores: Array) -> Array:
    bits: Array = (_LAMBDA * scores - np.log(_K)) / np.log(2)
    return bits


def least_scores(spaces: Array, evalue: float) -> Array:
    """Return the lowest score that reaches an e-value, in each search space."""
    scores: Array = np.ceil((np.log(_K * spaces) - np.log(evalue)) / _LAMBDA).astype(np.int64)
    return scores


def search_spaces(query_lengths: Array, residues: int, entries: int) -> Array:
    """Return each query's search space: times 2 to the minus bit score, that is the e-value.

    Lengths are reduced by that of a chance alignment, which cannot start at a sequence's very end.
    """
    edge = np.zeros(len(query_lengths))
    for _ in range(6):
        query = np.maximum(query_lengths - edge, np.clip(query_lengths, 1, 1 / _K))
        spaces: Array = query * np.maximum(residues - entries * edge, max(residues / 2, 1))
        edge = np.maximum(_ALPHA / _LAMBDA * np.log(_K * spaces) + _BETA, 0)
    return spaces


@helper
def mask_repeats(protein: Array, masked: Array) -> None:
    """Copy a protein, masking wherever 20 of 24 residues repeat with a period of 1 to 12."""
    for at in range(len(protein)):
        masked[at] = protein[at]
    for period in range(1, _LONGEST_PERIOD + 1):
        later = protein[period:]
        if not _has_dense_matches(protein, later):
            continue
        matches = 0
        for at in range(len(later)):
            matches += protein[at] == later[at]
            if at >= _REPEAT_WINDOW:
                matches -= protein[at - _REPEAT_WINDOW] == later[at - _REPEAT_WINDOW]
            if matches >= _REPEAT_MATCHES:
                masked[max(at + 1 - _REPEAT_WINDOW, 0) : at + period + 1] = UNKNOWN_RESIDUE


@helper
def _has_dense_matches(protein: Array, later: Array) -> bool:
    """A quick test on vectors: 20 matches in 24 places always include four in a row."""
    found = False
    for at in range(len(later) - 3):
        found |= (
            (protein[at] == later[at])
            & (protein[at + 1] == later[at + 1])
            & (protein[at + 2] == later[at + 2])
            & (protein[at + 3] == later[at + 3])
        )
    return found


@helper
def composition_bias(
    protein: Array, matrix: Array, expected: Array, sums: Array, bias: Array
) -> None:
    """Find how much less each residue should score, given the 40 around it.

    Among its like, a residue matches by chance more than `expected`, its mean score against
    proteins at large, so biased stretches would otherwise align with each other.
    """
    sums[:] = 0
    for at in range(-_BIAS_REACH, len(protein)):
        entering, leaving = at + _BIAS_REACH, at - _BIAS_REACH - 1
        if entering < len(protein):
            for residue in range(MATRIX_WIDTH):
                sums[residue] += matrix[protein[unsigned(entering)], residue]
        if leaving >= 0:
            for residue in range(MATRIX_WIDTH):
                sums[residue] -= matrix[protein[unsigned(leaving)], residue]
        if at >= 0:
            own = protein[at]
            neighbours = min(entering, len(protein) - 1) - max(leaving + 1, 0)
            mean = (sums[own] - matrix[own, own]) / max(neighbours, 1)
            bias[at] = 0 if own == UNKNOWN_RESIDUE else np.floor(expected[own] - mean + 0.5)
