"""What holds for every method. That of Woods is tried with the real DIAMOND, in programs/."""

import random

import pytest
from Bio.Seq import reverse_complement

from helpers import DATA, read_fasta, read_json, read_rows, write_fasta
from panels import check_independence, examples
from triptych import taxonomy

METHODS = {
    "taxonomy fast": [],
    "taxonomy nbc-mp": ["--db", DATA / "taxonomy-nbc-db"],
    "taxonomy nbc": ["--db", "nbc"],
    "function fast": [],
    "function sensitive": ["--sensitive"],
    "function forest": ["--method", "forest"],
    "coding fast": [],
    "coding full-length": ["--kind", "full-length"],
    "coding fragments": ["--kind", "fragments"],
    "coding portrait": ["--method", "portrait"],
}


@pytest.fixture
def method(request, run, tmp_path):
    if request.param == "taxonomy nbc":
        settings = {"method": "nbc", "k": 9, "smoothing": "add-one"}
        taxonomy.build_database(DATA / "genomes.tsv", tmp_path / "nbc", **settings)
    return request.param.split()[0], METHODS[request.param]


@pytest.mark.parametrize("method", METHODS, indirect=True)
def test_a_row_depends_on_its_record_alone(rows, monkeypatch, method):
    check_independence(rows, monkeypatch, *method)


@pytest.mark.parametrize("method", [own for own in METHODS if "function" not in own], indirect=True)
def test_the_other_strand_gets_the_same_call(rows, method):
    panel, options = method
    records = examples(panel)[::3]
    forward, reverse = (
        rows(panel, own, *options) for own in (records, list(map(reverse_complement, records)))
    )
    for ours, theirs, record in zip(forward, reverse, records, strict=True):
        if theirs.get("strand"):
            start, end = (len(record) + 1 - int(theirs[key]) for key in ("cds_end", "cds_start"))
            strand = "+" if theirs["strand"] == "-" else "-"
            theirs.update(strand=strand, cds_start=str(start), cds_end=str(end))
        assert ours == theirs


@pytest.mark.parametrize("kind", ["reads", "contigs"])
def test_the_other_strand_gets_the_same_cogs(run, kind):
    genome, size = (
        read_fasta(DATA / "e_coli.fasta")["e_coli"],
        {"reads": 150, "contigs": 5000}[kind],
    )
    records = [genome[at : at + size] for at in range(0, len(genome), size)]
    found = []
    for own in (records, list(map(reverse_complement, records))):
        run(
            "function",
            "annotate",
            write_fasta("in.fa", own),
            "--input-type",
            kind,
            "-o",
            "out",
            "--force",
        )
        table = read_rows("out/function.tsv")
        found.append(
            sorted((row.get("contig", row["id"]), row["cog"], row["bitscore"]) for row in table)
        )
    assert found[0] == found[1]
    assert sum(bool(cog) for _, cog, _ in found[0]) > 15


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("options", [[], ["--sensitive"]])
def test_a_stricter_e_value_never_annotates_more(rows, seed, options):
    rng, records = random.Random(seed), examples("function")[seed::3]
    lax, strict = sorted((10 ** rng.uniform(-40, 0), 10 ** rng.uniform(-8, 1)), reverse=True)
    wide, narrow = (rows("function", records, "--evalue", own, *options) for own in (lax, strict))
    for loose, tight in zip(wide, narrow, strict=True):
        assert tight == loose or (tight["status"], loose["status"]) == ("no_hit", "annotated")


def test_every_summary_adds_up_to_the_input(rows):
    def total(name, column):
        lines = read_rows(f"out/{name}")
        return sum(float(row[column]) for row in lines)

    count = len(rows("function", [*examples("function"), "", "X" * 99]))
    for name in ("cogs.tsv", "categories.tsv", "pathways.tsv"):
        assert total(name, "count") == pytest.approx(count)
    count = len(rows("taxonomy", [*examples("taxonomy"), "", "N" * 99]))
    assert (
        total("abundance.tsv", "direct_reads") == count == read_json("out/summary.json")["records"]
    )
