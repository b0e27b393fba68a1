"""Each query's best hit: seed votes choose a few candidates, and alignment verifies them."""

from typing import Any, NamedTuple

import numpy as np

from triptych.core.batches import Batch
from triptych.core.jit import Array, aligned_empty, helper, kernel
from triptych.function.align import (
    best_score,
    count_stripes,
    fill_profile,
    rows_size,
    trace,
)
from triptych.function.candidates import Ballot, count_votes, rank_candidates
from triptych.function.index import Index, Reference
from triptych.function.lanes import LANES
from triptych.function.scoring import MATRIX_WIDTH, composition_bias, mask_repeats
from triptych.function.seeds import SHAPES

_SHAPE_COUNT = len(SHAPES)
_MOST_ALIGNMENTS = 6  # for each shape
_MOST_ALIGNMENTS_IN_COG = 2
# With a hit this good, candidates of under half the best one's merit are skipped.
_GOOD_SCORE = 130
# With a hit this good, the second shape is skipped.
_CERTAIN_SCORE = 200


class Library(NamedTuple):
    """All that the search reads of a database."""

    reference: Reference
    seed_index: Index
    entry_of_block: Array
    cog_of_entry: Array
    matrix: Array
    expected_scores: Array
    flank_scores: Array


class Hits(NamedTuple):
    """`entry` is -1 without a hit. `query_start` and `query_end` are as in a slice."""

    entry: Array
    score: Array
    query_start: Array
    query_end: Array
    columns: Array
    identities: Array


class _Space(NamedTuple):
    masked: Array
    bias: Array
    sums: Array
    profile: Array
    rows: Array
    aligned: Array


def search(batch: Batch, queries: Array, least_scores: Array, library: Library) -> Hits:
    """Search the records numbered `queries`. A hit must reach its record's `least_scores`."""
    hits = Hits(*np.zeros((len(Hits._fields), len(batch)), np.int64))
    hits.entry[:] = -1
    dtype: Any
    for dtype in (np.int16, np.int32):  # wide lanes only for the rare score that fills narrow ones
        if len(queries):
            longest = int(batch.lengths[queries].max())
            space = _Space(
                np.empty(longest, np.uint8),
                np.empty(longest, np.int8),
                np.empty(MATRIX_WIDTH, np.int16),
                aligned_empty((len(library.matrix) + 2) * count_stripes(longest) * LANES, dtype),
                aligned_empty(rows_size(longest, library.reference.lengths.max()), dtype),
                np.empty(_SHAPE_COUNT * _MOST_ALIGNMENTS, np.int64),
            )
            ballot = Ballot.for_sizes(longest, len(library.cog_of_entry))
            _search(batch.codes, batch.offsets, queries, least_scores, library, ballot, space, hits)
            queries = queries[hits.score[queries] == np.iinfo(dtype).max]
    return hits


@kernel
def _search(
    codes: Array,
    offsets: Array,
    queries: Array,
    least_scores: Array,
    library: Library,
    ballot: Ballot,
    space: _Space,
    hits: Hits,
) -> None:
    residues, starts, lengths = library.reference
    for record in queries:
        query = codes[offsets[record] : offsets[record + 1]]
        entry, score = _find_best(query, library, ballot, space)
        if score >= max(least_scores[record], 1):
            subject = residues[starts[entry] :][: lengths[entry]]
            start, end, columns, identities = trace(
                space.profile, query, subject, score, space.rows
            )
            hits.entry[record], hits.score[record] = entry, score
            hits.query_start[record], hits.query_end[record] = start, end
            hits.columns[record], hits.identities[record] = columns, identities


@helper
def _find_best(query: Array, library: Library, ballot: Ballot, space: _Space) -> tuple[int, int]:
    """Return the best entry, the first of equals, and its score. Leaves the query's profile."""
    residues, starts, lengths = library.reference
    masked, stripes = space.masked[: len(query)], count_stripes(len(query))
    mask_repeats(query, masked)
    composition_bias(masked, library.matrix, library.expected_scores, space.sums, space.bias)
    best_entry, best, aligned = -1, 0, 0
    for shape in range(_SHAPE_COUNT):
        if best >= _CERTAIN_SCORE:
            break
        voted = count_votes(
            masked, shape, library.seed_index, library.entry_of_block, library.flank_scores, ballot
        )
        ranked = rank_candidates(
            masked, space.bias, voted, library.reference, library.matrix, ballot
        )
        if ranked and not aligned:
            fill_profile(masked, space.bias, library.matrix, space.profile)
        earlier = aligned
        for key in ballot.ranking[:ranked]:
            entry, is_weak = key & 0xFFFFFFFF, 2 * (key >> 32) < ballot.ranking[0] >> 32
            if aligned - earlier == _MOST_ALIGNMENTS or (best >= _GOOD_SCORE and is_weak):
                break
            if _is_wanted(entry, space.aligned[:aligned], earlier, library.cog_of_entry):
                space.aligned[aligned] = entry
                aligned += 1
                subject = residues[starts[entry] :][: lengths[entry]]
                score = best_score(space.profile, stripes, subject, space.rows)
                if (score, best_entry) > (best, entry):
                    best_entry, best = entry, score
    return best_entry, best


@helper
def _is_wanted(entry: int, aligned: Array, earlier: int, cog_of_entry: Array) -> bool:
    in_cog = 0
    for at in range(len(aligned)):
        if aligned[at] == entry:
            return False
        in_cog += at >= earlier and cog_of_entry[aligned[at]] == cog_of_entry[entry]
    return in_cog < _MOST_ALIGNMENTS_IN_COG
