import random
import re
import xml.etree.ElementTree as ET
from pathlib import Path

import pytest
from Bio.Seq import reverse_complement, translate

from helpers import DATA, mutate, random_letters, read_fasta, read_json, read_rows

GENES = list(read_fasta(DATA / "coding.fasta.gz").values())
OTHERS = list(read_fasta(DATA / "noncoding.fasta.gz").values())
MRNA = read_fasta(DATA / "transcripts.fasta")["FBtr0082757"]
CDS_START, CDS_END = 162, 1754
PROTEIN = translate(MRNA[CDS_START - 1 : CDS_END - 3])
every_method = pytest.mark.parametrize("method", ["fast", "portrait"])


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


@every_method
def test_the_other_strand_gets_the_same_probability(predict, method):
    rng = random.Random(1)
    transcripts = [mutate(rng, transcript, 0.01, "ACGTN") for transcript in GENES + OTHERS]
    forward, reverse = (
        predict(own, "--method", method)
        for own in (transcripts, [*map(reverse_complement, transcripts)])
    )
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


@pytest.mark.parametrize("kind", ["mixed", "full-length", "fragments"])
@pytest.mark.parametrize("strand", ["both", "forward"])
def test_giant_genes_code_and_giant_noise_does_not(predict, kind, strand):
    body, noise = MRNA[CDS_START - 1 : CDS_END - 3], random_letters(random.Random(1), 100_000)
    records = [body * 7 + "TAA", body * 70 + "TAA", body * 300 + "TAA", noise]
    *rows, last = predict(records, "--kind", kind, "--strand", strand)
    assert [place(row) for row in rows] == [("+", 1, len(own), 0) for own in records[:3]]
    assert last["status"] == "noncoding"


def test_transcripts_that_cannot_be_tried_say_why(predict):
    rows = predict(["", MRNA[:29], "N" * 500, "ANN" * 100, "CA" * 100])
    assert [row["status"] for row in rows] == ["too_short"] * 2 + ["too_ambiguous"] * 2 + [
        "low_complexity"
    ]
    assert not any(value for row in rows for value in list(row.values())[2:])


def test_the_settings_choose_their_own_classifiers(predict):
    shifted = "".join(base for at, base in enumerate(MRNA[400:1000]) if at % 130)
    records = [MRNA, reverse_complement(MRNA), shifted]
    rows = predict(records, "--kind", "full-length", "--strand", "forward")
    assert [(row["status"], row["model"]) for row in rows] == [
        (status, "full-length-forward") for status in ("coding", "noncoding", "noncoding")
    ]
    rows = predict(records, "--kind", "fragments")
    assert {(row["status"], row["model"]) for row in rows} == {("coding", "fragments-both")}


@every_method
@pytest.mark.parametrize(
    ("code", "residue", "codons"), [(6, "Q", ("TAA", "TAG")), (4, "W", ("TGA",))]
)
def test_genes_are_not_lost_to_a_misread_stop(predict, method, code, residue, codons):
    cds = re.findall("...", MRNA[CDS_START - 1 : CDS_END - 3])
    respelt = [
        codons[at % len(codons)] if translate(codon) == residue else codon
        for at, codon in enumerate(cds)
    ]
    transcript = "".join(respelt) + ("TGA" if code == 6 else "TAA")
    (row,) = predict([transcript], "--method", method, "--genetic-code", code)
    assert place(row) == ("+", 1, len(transcript), 0)
    assert read_fasta("out/peptides.faa") == {"0": PROTEIN}
    predict([transcript], "--method", method)
    assert read_fasta("out/peptides.faa") != {"0": PROTEIN}


def test_a_code_with_fewer_stops_does_not_make_random_dna_code(predict):
    rng = random.Random(1)
    records = [random_letters(rng, rng.randrange(300, 2000), "AATTCG") for _ in range(300)]
    assert share_coding(predict(records, "--genetic-code", 6)) < 0.1


def test_the_sequences_and_the_gff_agree_with_the_table(predict):
    rng = random.Random(1)
    damaged = [
        "".join(rng.choices([base, "", base + "C", "N"], [400, 1, 1, 1])[0] for base in gene)
        for gene in GENES
    ]
    records = {
        f"t;{at}": own if at % 2 else reverse_complement(own)
        for at, own in enumerate(damaged + OTHERS)
    }
    records["masked"] = MRNA[:700] + "CAG" * 20 + MRNA[700:900] + "N" * 31 + MRNA[900:]
    rows = {row["id"]: row for row in predict(records)}
    for status in ("coding", "noncoding"):
        wanted = {name: own for name, own in records.items() if rows[name]["status"] == status}
        assert read_fasta(f"out/{status}.fasta") == wanted
    header, *lines = (line.split("\t") for line in Path("out/genes.gff3").read_text().splitlines())
    genes, peptides = read_fasta("out/cds.fasta"), read_fasta("out/peptides.faa")
    assert header == ["##gff-version 3"]
    assert list(genes) == list(peptides) == list(read_fasta("out/coding.fasta"))
    for name, bases in genes.items():
        own, (strand, *place_) = (
            [cells for cells in lines if cells[0] == name.replace(";", "%3B")],
            place(rows[name]),
        )
        spans = [(int(cells[3]), int(cells[4])) for cells in own[::2]]
        assert place_ == [min(spans)[0], max(spans)[1], len(own[1::2])]
        pieces = [records[name][start - 1 : end] for start, end in spans]
        assert bases == "".join(pieces if strand == "+" else map(reverse_complement, pieces))
        assert {(cells[2], cells[6], cells[7]) for cells in own[::2]} == {("CDS", strand, "0")}
        plain = "".join(
            "X" if "N" in codon else translate(codon) for codon in re.findall("...", bases)
        )
        assert peptides[name] == plain.removesuffix("*").replace("*", "X")
        for cells, *neighbours in zip(own[1::2], spans, spans[1:], strict=False):
            inside = sum(start <= int(cells[3]) <= end for start, end in neighbours)
            assert (cells[2], cells[3]) == ("frameshift", cells[4])
            assert cells[8].endswith({2: "error=deletion", 0: "error=insertion"}[inside])


def test_a_repaired_peptide_is_the_protein_and_function_takes_it(run, predict):
    predict([MRNA, MRNA[:600] + MRNA[601:1200] + "T" + MRNA[1200:], MRNA[400:]])
    whole, repaired, _ = read_fasta("out/peptides.faa").values()
    assert whole == PROTEIN
    assert sum(map(str.__eq__, repaired, PROTEIN)) > 0.95 * len(PROTEIN)
    run("function", "annotate", "out/peptides.faa", "--db", DATA / "function-db", "-o", "functions")
    rows = read_rows("functions/function.tsv")
    assert [row["completeness"] for row in rows] == ["complete", "complete", "partial"]


def test_fastq_is_sorted_into_fasta(run):
    Path("in.fq").write_text(f"@a b\n{MRNA.lower()}\n+\n{'I' * len(MRNA)}\n")
    run("coding", "predict", "in.fq", "-o", "out")
    assert Path("out/coding.fasta").read_text() == f">a b\n{MRNA}\n"


def test_evaluation(run, predict, refused):
    predict(
        {
            "a": MRNA,
            "b": "ACGTTAGC" * 3 + "TAACTAGTTAACTGATTAGCTAA",
            "c": GENES[0],
            "d": "ACGT",
            "e": "AC",
            "f": MRNA,
        }
    )
    Path("truth").write_text(
        "id,label\na,coding\nb,Non-coding\nc,noncoding\nd,coding\ne,noncoding\n"
    )
    run("coding", "evaluate", "out", "--truth", "truth", "-o", "figures")
    figures = {row["measure"]: float(row["value"]) for row in read_rows("figures/evaluation.tsv")}
    expected = {
        "accuracy": 0.6,
        "sensitivity": 0.5,
        "specificity": 0.6667,
        "precision": 0.5,
        "f_measure": 0.5,
    }
    assert expected.items() <= figures.items()
    assert f"AUC {figures['auc']:.3f}" in "".join(ET.parse("figures/roc.svg").getroot().itertext())
    assert list(read_rows("figures/roc.tsv")[-1].values()) == ["0.0", "1.0", "1.0"]
    Path("truth").write_text("id,label\na,coding\n")
    run("coding", "evaluate", "out", "--truth", "truth", "-o", "figures", "--force")
    assert read_json("figures/summary.json")["measures"]["auc"] is None
    Path("truth").write_text("id,label\na,utr\n")
    assert "line 2: 'label' is 'utr'" in refused("coding", "evaluate", "out", "--truth", "truth")


def test_a_chromosome_is_too_long_and_changes_no_other_row(rows):
    gene = read_fasta(DATA / "transcripts.fasta")["FBtr0082757"]
    giant, after = rows("coding", {"giant": gene * 600, "gene": gene})
    assert (giant["status"], giant["probability"]) == ("too_long", "")
    assert [after] == rows("coding", {"gene": gene})
    assert rows("coding", {"giant": gene * 600}) == [giant]
