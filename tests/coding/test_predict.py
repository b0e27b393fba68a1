import random
from pathlib import Path

import pytest
from Bio.Seq import reverse_complement, translate

from helpers import DATA, mutate, random_letters, read_fasta, read_json, read_rows, write_fasta

GENES = list(read_fasta(DATA / "coding.fasta.gz").values())
OTHERS = list(read_fasta(DATA / "noncoding.fasta.gz").values())
MRNA = read_fasta(DATA / "transcripts.fasta")["FBtr0082757"]
CDS_START, CDS_END = 162, 1754


@pytest.fixture
def predict(run):
    def predict_transcripts(transcripts, *options):
        run(
            "coding", "predict", write_fasta("in.fa", transcripts), *options, "-o", "out", "--force"
        )
        return read_rows("out/coding.tsv")

    return predict_transcripts


def share_coding(rows):
    return sum(row["status"] == "coding" for row in rows) / len(rows)


def place(row):
    return row["strand"], int(row["cds_start"]), int(row["cds_end"]), int(row["frameshifts"])


def test_real_transcripts_are_sorted_even_with_frameshifts(predict):
    rng = random.Random(1)
    shifted = [
        "".join(base for base in mutate(rng, gene, 0.01) if rng.random() > 0.005) for gene in GENES
    ]
    assert share_coding(predict(GENES)) > 0.95
    assert share_coding(predict(shifted)) > 0.9
    assert share_coding(predict(OTHERS)) < 0.1


def test_the_cds_is_given_on_the_sequence_as_it_came(predict):
    protein = translate(MRNA[CDS_START - 1 : CDS_END])
    assert (protein[0], protein.index("*")) == ("M", len(protein) - 1)
    rows = predict(
        [
            MRNA,
            reverse_complement(MRNA),
            MRNA[:900] + MRNA[901:],
            "N" * 7 + MRNA[:900] + "N" * 300 + MRNA[900:],
        ]
    )
    assert [place(row) for row in rows] == [
        ("+", CDS_START, CDS_END, 0),
        ("-", len(MRNA) - CDS_END + 1, len(MRNA) - CDS_START + 1, 0),
        ("+", CDS_START, CDS_END - 1, 1),
        ("+", CDS_START + 7, CDS_END + 307, 0),
    ]


def test_the_other_strand_gets_the_same_probability(predict):
    rng = random.Random(1)
    transcripts = [mutate(rng, transcript, 0.01, "ACGTN") for transcript in GENES + OTHERS]
    forward, reverse = predict(transcripts), predict([reverse_complement(t) for t in transcripts])
    assert [row["probability"] for row in forward] == [row["probability"] for row in reverse]


def test_runs_of_n_are_no_evidence(predict):
    short, long = (
        predict([f"{rna[:40]}{'N' * count}{rna[40:]}{'N' * count}" for rna in OTHERS])
        for count in (3, 3000)
    )
    assert [row["probability"] for row in short] == [row["probability"] for row in long]


def test_random_and_repeated_dna_rarely_codes(predict):
    rng = random.Random(1)
    makeups = ["ACGT", "AATTCG", "ATCCGG"]
    assert (
        share_coding(
            predict(
                [
                    random_letters(rng, rng.randrange(300, 3000), rng.choice(makeups))
                    for _ in range(300)
                ]
            )
        )
        < 0.05
    )
    assert (
        share_coding(
            predict(
                [
                    (unit * 600)[:600]
                    for unit in ("A", "G", "CA", "AT", "GA", "CAG", "GAA", "GATA", "TTAGGG")
                ]
            )
        )
        == 0
    )


def test_imperfect_repeats_rarely_code(predict):
    rng = random.Random(1)
    units = [random_letters(rng, rng.randrange(1, 7)) for _ in range(200)]
    assert share_coding(predict([mutate(rng, (unit * 600)[:600], 0.06) for unit in units])) < 0.05


def test_a_poly_a_tail_changes_nothing(predict):
    assert predict([rna + "C" for rna in OTHERS]) == predict(
        [rna + "C" + "A" * 150 for rna in OTHERS]
    )


def test_a_giant_gene_codes(predict):
    body = MRNA[CDS_START - 1 : CDS_END - 3]
    (row,) = predict([body * 70 + "TAA"])
    assert place(row) == ("+", 1, len(body) * 70 + 3, 0)


def test_transcripts_that_cannot_be_tried_say_why(predict):
    rows = predict(["", MRNA[:29], "N" * 500, "ANN" * 100, "CA" * 100])
    assert [row["status"] for row in rows] == ["too_short"] * 2 + ["too_ambiguous"] * 2 + [
        "low_complexity"
    ]
    assert not any(value for row in rows for value in list(row.values())[2:])


def test_a_trained_model_sorts_transcripts_that_it_has_not_seen(run, predict):
    files = (
        "--coding",
        write_fasta("c.fa", [*GENES[:60], "ACC" * 50]),
        "--noncoding",
        write_fasta("n.fa", OTHERS[:60]),
    )
    for threads in (1, 2):
        run("coding", "train", *files, "-o", f"model{threads}", "--threads", threads)
    manifest = read_json("model1/manifest.json")
    assert manifest["checksum"] == read_json("model2/manifest.json")["checksum"]
    assert (manifest["included"]["coding"], manifest["left_out"]["coding_without_a_cds"]) == (60, 1)
    assert share_coding(predict(GENES[60:], "--model", "model1")) > 0.9
    assert share_coding(predict(OTHERS[60:], "--model", "model1")) < 0.15
    assert read_json("out/summary.json")["database"]["name"] == "model1"


@pytest.mark.parametrize(
    ("genes", "message"),
    [
        (GENES[:10], "c.fa: 10 usable transcripts; training needs 50"),
        ({"a cds=5-99999": MRNA}, "c.fa: record 'a' has cds=5-99999"),
        (GENES, "of its sequences are also in c.fa"),
    ],
    ids=range(3),
)
def test_unusable_training_sets(refused, genes, message):
    write_fasta("c.fa", genes)
    assert message in refused(
        "coding", "train", "--coding", Path("c.fa"), "--noncoding", DATA / "coding.fasta.gz"
    )
