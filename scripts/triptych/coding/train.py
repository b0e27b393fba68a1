"""Training a coding model."""

import itertools
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from triptych.coding.counting import count_scores
from triptych.coding.examples import (
    Damage,
    Example,
    draw_balanced,
    make_reads,
    make_repeats,
    read_examples,
)
from triptych.coding.features import Reader, Tables
from triptych.coding.model import FORMAT
from triptych.coding.rbf import Rbf, fit_rbf
from triptych.coding.tuning import tune_scores
from triptych.core.alphabets import BASES, RESIDUES
from triptych.core.batches import Batch
from triptych.core.database import staged_database, write_database
from triptych.core.errors import InputError
from triptych.core.jit import Array
from triptych.core.parallel import ordered_map
from triptych.core.progress import progress

MIN_EXAMPLES = 50  # of each class

# The reads that the classifier learns from, and the weight of each kind. Without the shortest it
# would learn that short means non-coding; without the longest, that long means free of errors.
READ_MIX = {
    Damage(None, 0, 0): 0.30,
    Damage((100, 400)): 0.15,
    Damage((300, 800)): 0.40,
    Damage((800, 3000)): 0.15,
}
_WEIGHT_OF_REPEATS = 0.02
_FOLDS = 3
_MOST_READS_OF_KIND = 15_000
_MOST_READS_OF_TRANSCRIPT = 4


def train_model(
    *,
    coding: Path,
    noncoding: Path,
    output: Path,
    name: str | None = None,
    threads: int = 1,
    force: bool = False,
) -> dict[str, Any]:
    """Train on two FASTA files of sense-strand transcripts, and return the manifest."""
    with staged_database(output, FORMAT, force=force) as folder:
        genes, unusable_genes = read_examples(coding, coding=True)
        others, unusable_others = read_examples(noncoding, coding=False)
        for path, examples in ((coding, genes), (noncoding, others)):
            if len(examples) < MIN_EXAMPLES:
                raise InputError(
                    f"{path}: {len(examples)} usable transcripts; training needs {MIN_EXAMPLES}"
                )
        shared = {gene.bases.tobytes() for gene in genes} & {
            other.bases.tobytes() for other in others
        }
        if 2 * len(shared) > min(len(genes), len(others)):
            raise InputError(f"{noncoding}: {len(shared):,} of its sequences are also in {coding}")
        description = {
            "name": name or output.resolve().name,
            "sources": {"coding": coding.name, "noncoding": noncoding.name},
            "left_out": {
                "coding_without_a_cds": unusable_genes,
                "noncoding_too_short": unusable_others,
            },
        }
        return write_model(folder, genes + others, description, threads)


def write_model(
    folder: Path, examples: Sequence[Example], description: Mapping[str, Any], threads: int
) -> dict[str, Any]:
    tables, rbf = fit_model(examples, threads)
    coding = sum(bool(example.cds) for example in examples)
    included = {"coding": coding, "noncoding": len(examples) - coding}
    return write_database(
        folder, FORMAT, tables._asdict() | rbf._asdict(), {**description, "included": included}
    )


def fit_model(examples: Sequence[Example], threads: int) -> tuple[Tables, Rbf]:
    """Fit the tables, and the classifier on features from tables that had not seen the record.

    Tables score their own training genes too well, and the classifier would come to expect that.
    """
    folds = _assign_folds(examples)

    def fit_without(fold: int) -> Tables:
        kept = list(itertools.compress(examples, folds != fold))
        amino_acids, counted = _standard_code(), count_scores(kept)
        return Tables(
            counted,
            tune_scores(counted, amino_acids, kept, np.random.default_rng(fold)),
            amino_acids,
        )

    tables = []
    with progress("Training", "tables") as update:
        for fitted in ordered_map(
            fit_without, range(_FOLDS + 1), threads
        ):  # the last leaves none out
            tables.append(fitted)
            update(len(tables), len(tables) / (_FOLDS + 2))
        rng = np.random.default_rng(_FOLDS + 1)
        return tables[-1], fit_rbf(*_sample_features(examples, folds, tables, rng), rng)


def _sample_features(
    examples: Sequence[Example], folds: Array, tables: Sequence[Tables], rng: np.random.Generator
) -> tuple[Array, Array, Array]:
    """Return the features, class and weight of reads of every kind."""
    fold_of = {id(example): fold for example, fold in zip(examples, folds, strict=True)}
    readers = [Reader(fitted) for fitted in tables]
    count = min(_MOST_READS_OF_KIND, _MOST_READS_OF_TRANSCRIPT * len(examples))
    features, labels, weights = [], [], []
    for damage, share in READ_MIX.items():
        drawn, parts = draw_balanced(examples, count, rng), []
        for fold in range(_FOLDS):
            reads, is_coding = make_reads(
                (one for one in drawn if fold_of[id(one)] == fold), damage, rng
            )
            readings = readers[fold].read(Batch.of(reads))
            features.append(readings.features[readings.is_read])
            parts.append(is_coding[readings.is_read])
        labels.append(np.concatenate(parts))
        weights.append(share / np.bincount(labels[-1], minlength=2)[labels[-1].astype(int)])
    repeats = readers[-1].read(Batch.of(make_repeats(count // 10, rng)))
    features.append(repeats.features[repeats.is_read])
    labels.append(np.zeros(len(features[-1]), bool))
    weights.append(np.full(len(features[-1]), _WEIGHT_OF_REPEATS / len(features[-1])))
    return np.concatenate(features), np.concatenate(labels), np.concatenate(weights)


def _assign_folds(examples: Sequence[Example]) -> Array:
    """Given enough species, keep each in one fold: users' species will be new to the model."""
    genes = [example.species for example in examples if example.cds]
    if len(set(genes)) < _FOLDS:
        return np.arange(len(examples)) % _FOLDS
    ranked = sorted(
        {example.species for example in examples}, key=lambda name: (-genes.count(name), name)
    )
    return np.array([ranked.index(example.species) % _FOLDS for example in examples])


def _standard_code() -> Array:
    """Return each codon's amino acid, with 20 for a stop."""
    from Bio.Data.CodonTable import standard_dna_table

    codons = map("".join, itertools.product(BASES, repeat=3))
    letters = (standard_dna_table.forward_table.get(codon, "*") for codon in codons)
    return np.array([(RESIDUES + "*").index(letter) for letter in letters], np.uint8)
