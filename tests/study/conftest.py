from pathlib import Path

import pytest

from helpers import DATA, read_fasta, write_fasta

SPECIES = "e_coli", "v_cholerae", "h_pylori", "s_aureus"


@pytest.fixture
def reads_of():
    """Write a file with so many reads from each of the test genomes, and some from none."""

    def write_reads(name, *counts, foreign=0):
        genomes = [read_fasta(DATA / f"{species}.fasta")[species] for species in SPECIES]
        reads = [
            genome[100 * at :][:200]
            for genome, count in zip(genomes, counts, strict=False)
            for at in range(count)
        ]
        return write_fasta(name, reads + ["A" * 100] * foreign)

    return write_reads


@pytest.fixture
def classified(run, reads_of):
    def classify(name, *counts, foreign=0):
        reads = reads_of("reads.fa", *counts, foreign=foreign)
        run(
            "taxonomy", "classify", reads, "--db", DATA / "taxonomy-db", "-o", Path(name).absolute()
        )
        return name

    return classify


@pytest.fixture
def contigs(run):
    """Two contigs with genes, of two genera, and one with none."""
    genomes = {name: read_fasta(DATA / f"{name}.fasta")[name][:9000] for name in SPECIES[::3]}
    return write_fasta("contigs.fa", genomes | {"empty": "ACGT"})
