"""Function by taxon."""

import collections

import pytest

from helpers import DATA, read_fasta, read_json, read_rows, write, write_fasta

CLASSIFY = "taxonomy", "classify", "--db", DATA / "taxonomy-db"


@pytest.fixture
def results(run, contigs):
    run("function", "annotate", contigs, "--input-type", "contigs", "-o", "functions")
    run(*CLASSIFY, contigs, "-o", "taxa")
    return [row for row in read_rows("functions/function.tsv") if row["status"] != "no_genes"]


def total(table, taxon):
    return sum(float(row[taxon]) for row in read_rows(f"out/{table}_by_taxon.tsv"))


def test_each_gene_takes_the_taxon_of_its_contig(run, results):
    run("join", "functions", "taxa", "-o", "out")
    genus = {"e_coli": "Escherichia", "s_aureus": "Staphylococcus"}
    assert [(row["id"], row["taxon"]) for row in read_rows("out/gene_taxa.tsv")] == [
        (row["id"], genus[row["contig"]]) for row in results
    ]
    expected = collections.Counter(
        (row["cog"] or "no_hit", genus[row["contig"]]) for row in results
    )
    for row in read_rows("out/cogs_by_taxon.tsv"):
        for name in (*genus.values(), "unclassified"):
            assert int(row[name]) == expected.pop((row["cog"], name), 0)
    assert not expected
    assert total("categories", "Escherichia") == pytest.approx(total("cogs", "Escherichia"))


def test_counts_weigh_genes_and_contigs(run, refused, results, contigs):
    write("counts.tsv", "id\ta\tb\ne_coli\t10\t0\ns_aureus_1\t2\t0\ns_aureus_2\t3\t0\n")
    options = "functions", "taxa", "--counts", "counts.tsv"
    assert "several columns" in refused("join", *options)
    run("join", *options, "--sample", "a", "-o", "out")
    assert total("cogs", "Escherichia") == 10 * sum(row["contig"] == "e_coli" for row in results)
    assert total("cogs", "Staphylococcus") == 5
    run(*CLASSIFY, contigs, "--counts", "counts.tsv", "-o", "weighted")
    weights = {row["name"]: row["a"] for row in read_rows("weighted/abundance.tsv")}
    assert (weights["Escherichia"], weights["Staphylococcus"], weights["root"]) == ("10", "5", "15")


def test_proteins_are_matched_by_their_names_and_the_unclassified_are_kept(run, results, contigs):
    run("function", "annotate", "functions/proteins.faa", "-o", "proteins")
    write_fasta("masked.fa", read_fasta(contigs) | {"s_aureus": "A" * 99})
    run(*CLASSIFY, "masked.fa", "-o", "masked")
    run("join", "proteins", "masked", "--rank", "species", "-o", "out")
    sizes = collections.Counter(row["contig"] for row in results)
    assert total("cogs", "Escherichia coli") == sizes["e_coli"]
    assert total("cogs", "unclassified") == sizes["s_aureus"]
    assert sum(read_json("out/summary.json")["counts"].values()) == len(results)


def test_what_cannot_be_joined(run, refused, results, contigs):
    assert "no row for the sequence of 'WP_" in refused("join", DATA / "function-result", "taxa")
    assert "not a folder of function results" in refused("join", "taxa", "functions")
    write("twins.fa", contigs.read_text().replace("s_aureus", "e_coli"))
    run(*CLASSIFY, "twins.fa", "-o", "twins")
    assert "of different taxa are named 'e_coli'" in refused("join", "functions", "twins")
