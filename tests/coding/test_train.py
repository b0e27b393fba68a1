import re

import pytest
from Bio.Seq import translate

from helpers import DATA, encode, read_fasta, read_json, write_fasta
from triptych.coding.codes import Code
from triptych.coding.examples import read_examples
from triptych.core.alphabets import DNA

GENES = list(read_fasta(DATA / "coding.fasta.gz").values())
OTHERS = list(read_fasta(DATA / "noncoding.fasta.gz").values())
MRNA = read_fasta(DATA / "transcripts.fasta")["FBtr0082757"]


@pytest.mark.parametrize("method", ["fast", "portrait"])
def test_a_trained_model_sorts_transcripts_that_it_has_not_seen(run, predict, method):
    write_fasta("c.fa", [*GENES[:70], GENES[0][5:], "ACC" * 50])
    write_fasta("n.fa", OTHERS[:70])
    outcome = run(
        "coding",
        "train",
        "--coding",
        "c.fa",
        "--noncoding",
        "n.fa",
        "--method",
        method,
        "-o",
        "model",
    )
    manifest = read_json("model/manifest.json")
    assert manifest["left_out"]["coding_without_a_cds"] == 1
    assert manifest["left_out"]["redundant"] == 141 - sum(manifest["included"].values()) > 0
    assert 0.85 < manifest["cross_validation"]["clean"]["accuracy"] <= 1
    assert outcome.stdout.splitlines()[1].startswith("clean\t")
    calls = [row["status"] for row in predict(GENES[70:] + OTHERS[70:], "--model", "model")]
    assert calls[:25].count("coding") >= 22
    assert calls[25:].count("coding") <= 6
    assert read_json("out/summary.json")["database"] | {"checksum": ""} == {
        "name": "model",
        "method": method,
        "checksum": "",
    }


def test_genes_in_another_code_are_learnt_in_the_standard_one(tmp_path):
    gene = MRNA[161:1751]
    ciliate = "".join(
        {"CAA": "TAA", "CAG": "TAG"}.get(codon, codon) for codon in re.findall("...", gene)
    )
    assert "*" in translate(ciliate)
    (example,), _ = read_examples(
        write_fasta(tmp_path / "c", [f"CC{ciliate}TGACC"]), Code.of(6), coding=True
    )
    assert example.cds == (2, len(gene) + 5)
    assert example.bases.tolist() == encode(f"CC{gene}TGACC", DNA).tolist()


@pytest.mark.parametrize(
    ("genes", "message"),
    [
        ([MRNA] * 60, "c.fa: 1 usable, distinct transcripts; training needs 20"),
        ({"a cds=5-99999": MRNA}, "c.fa: record 'a' has cds=5-99999"),
        (GENES, "of its sequences are also in c.fa"),
    ],
    ids=range(3),
)
def test_unusable_training_sets(refused, genes, message):
    write_fasta("c.fa", genes)
    assert message in refused(
        "coding", "train", "--coding", "c.fa", "--noncoding", DATA / "coding.fasta.gz"
    )
