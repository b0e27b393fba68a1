import random
from pathlib import Path

import pytest

from helpers import (
    DATA,
    DEMO,
    mutate,
    random_letters,
    read_fasta,
    read_json,
    read_rows,
    write_fasta,
)
from triptych.core.alphabets import RESIDUES

QUERIES = read_fasta(DATA / "proteins.fasta")
ENOLASE, REC_A = QUERIES["WP_004755972.1"], QUERIES["WP_004766281.1"]


@pytest.fixture
def annotate(run):
    def annotate_proteins(proteins, *options):
        path = proteins if isinstance(proteins, Path) else write_fasta("in.faa", proteins)
        run("function", "annotate", path, *options, "-o", "out", "--force")
        return read_rows("out/function.tsv")

    return annotate_proteins


@pytest.fixture
def build(run):
    def build_from(proteins, labels):
        Path("labels.csv").write_text(labels)
        return run(
            "function",
            "build",
            write_fasta("ref.faa", proteins),
            "--labels",
            "labels.csv",
            "-o",
            "db",
        )

    return build_from


def test_known_proteins_get_their_cogs_from_the_built_in_database(annotate):
    rows = annotate(DATA / "proteins.fasta")
    assert [(row["cog"], row["categories"], row["name"]) for row in rows[:4]] == [
        ("COG0048", "J", "Ribosomal protein S12"),
        ("COG0049", "J", "Ribosomal protein S7"),
        ("COG0148", "G", "Enolase"),
        ("COG0468", "L", "RecA/RadA recombinase"),
    ]
    assert "COG 2003" in read_json("out/summary.json")["database"]["name"]


def test_real_proteins_hit_and_their_reversals_do_not(annotate):
    proteins = list(read_fasta(DEMO / "proteins.faa.xz").values())
    assert sum(row["status"] == "annotated" for row in annotate(proteins)) > 440
    assert {row["status"] for row in annotate([protein[::-1] for protein in proteins])} == {
        "no_hit"
    }


def test_repeats_get_no_hit(annotate):
    rng = random.Random(1)
    units = [a + b for a in RESIDUES for b in RESIDUES] + [
        random_letters(rng, rng.randrange(3, 9), RESIDUES) for _ in range(600)
    ]
    assert {row["status"] for row in annotate([(unit * 150)[:300] for unit in units])} == {"no_hit"}


def test_identity_and_coverage(annotate, build):
    build({"e": ENOLASE}, "protein,cog,categories\ne,C1,G")
    # 200 columns: 190 pairs, of which one differs, and a gap of 10.
    query = "W" * 10 + ENOLASE[100:150] + "W" + ENOLASE[151:200] + ENOLASE[210:300]
    (row,) = annotate([query], "--db", "db")
    assert (row["subject"], row["identity"], row["query_coverage"]) == ("e", "94.5", "95.0")


def test_the_threshold_applies_to_the_reported_e_value(annotate):
    evalue = float(annotate([ENOLASE[:70]])[0]["evalue"])
    assert annotate([ENOLASE[:70]], "--evalue", evalue * 1.02)[0]["status"] == "annotated"
    assert annotate([ENOLASE[:70]], "--evalue", evalue * 0.98)[0]["status"] == "no_hit"


def test_giant_proteins_are_searched_and_scored_to_their_ends(annotate, build):
    giant = random_letters(random.Random(1), 35_000, RESIDUES)
    build({"giant": giant, "e": ENOLASE}, "protein,cog,categories\ngiant,C1,S\ne,C2,G")
    whole, tail, planted = annotate([giant, giant[-200:], giant[::-1] + ENOLASE], "--db", "db")
    assert (whole["identity"], whole["query_coverage"]) == ("100.0", "100.0")
    assert float(whole["bitscore"]) > 70_000
    assert (tail["subject"], planted["subject"]) == ("giant", "e")


def test_proteins_that_cannot_be_tried_say_why(annotate):
    rows = annotate(
        ["", "MKV", "X" * 50, ENOLASE * 240, "ACGTACGGTCATTAGC"], "--db", DATA / "function-db"
    )
    assert [row["status"] for row in rows] == [
        "too_short",
        "too_short",
        "too_ambiguous",
        "too_long",
        "no_hit",
    ]


def test_dna_is_refused_unless_the_user_says_it_is_protein(annotate, refused):
    assert "looks like DNA" in refused("function", "annotate", DATA / "transcripts.fasta")
    (row,) = annotate(
        ["ACGTACGGTCATTAGC"], "--input-type", "proteins", "--db", DATA / "function-db"
    )
    assert row["status"] == "no_hit"


def test_a_hit_takes_the_cog_of_the_domain_that_it_covers(annotate, build):
    border = len(ENOLASE)
    build(
        {"fused": ENOLASE + REC_A},
        "protein,cog,categories,start,end\n"
        f"fused,C1,G,1,{border}\nfused,C2,L,{border + 1},{border + len(REC_A)}",
    )
    rng = random.Random(1)
    rows = annotate(
        [mutate(rng, protein, 0.3, RESIDUES) for protein in (REC_A, ENOLASE)], "--db", "db"
    )
    assert [(row["subject"], row["cog"]) for row in rows] == [("fused", "C2"), ("fused", "C1")]


def test_what_a_build_leaves_out_is_reported(build):
    outcome = build({"e": ENOLASE, "r": REC_A}, "protein,cog,categories\ne,C1,G\nlost,C1,G")
    assert "Left out 1 proteins without a label, such as 'r'" in outcome.stderr
    assert read_json("db/manifest.json")["left_out"]["labels_without_a_sequence"] == {
        "count": 1,
        "examples": ["lost"],
    }


def test_ncbis_definitions_need_no_header_and_overrule_the_labels(run, annotate):
    Path("labels").write_text("protein\tcog\tcategories\ne\tCOG0148\tS\n")
    Path("def.tab").write_text("COG0148\tGT\tEnolase\tEno\tGlycolysis\t\t1E9I\n")
    run(
        "function",
        "build",
        write_fasta("ref", {"e": ENOLASE}),
        "--labels",
        "labels",
        "--definitions",
        "def.tab",
        "-o",
        "db",
    )
    (row,) = annotate([ENOLASE], "--db", "db")
    assert (row["categories"], row["name"]) == ("GT", "Enolase")


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("", "no proteins are labelled"),
        ("x,C1,G", "holds none of the proteins in labels.csv"),
        ("e,C1", "line 2: 'C1' has no categories"),
        ("e,C1,5", "not letters"),
        ("e,C1,G\ne,C2,G", "line 3: 'e' is C2 here and C1 on line 2"),
        ("e,C1,G\nx,C1,L", "line 3: 'C1' has the categories L here and G above"),
        ("e,C1,G,5,9999", "line 2: the domain ends at 9999"),
        ("e,C1,G,9,5", "not after its end"),
        ("twice,C1,G", "two different sequences are named 'twice'"),
    ],
)
def test_mistakes_in_the_labels(refused, rows, message):
    write_fasta("ref.faa", {"e": ENOLASE, "twice a": REC_A, "twice b": ENOLASE})
    Path("labels.csv").write_text(f"protein,cog,categories,start,end\n{rows}")
    assert message in refused("function", "build", "ref.faa", "--labels", "labels.csv")
