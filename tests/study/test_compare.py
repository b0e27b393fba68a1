"""Samples side by side."""

import math
import shutil
import xml.etree.ElementTree as ET
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse, spatial, stats

from helpers import DATA, read_json, read_rows, write
from triptych.study.diversity import measure_diversity, ordinate
from triptych.study.matrices import Matrix

ANNOTATE = "function", "annotate", DATA / "proteins.fasta", "--db", DATA / "function-db"


def by_name(path, key, *samples):
    return {row[key]: [float(row[sample]) for sample in samples] for row in read_rows(path)}


def test_taxa_by_sample(run, classified):
    samples = classified("a", 6, 2, foreign=2), classified("007", 0, 1, 3), classified("blank")
    write("groups.csv", "Sample;Group\na;gut\n007;soil\nblank;\n")
    assert run("compare", *samples, "--groups", "groups.csv", "-o", "out").stdout.endswith(
        "out/report.html\n"
    )
    assert by_name("out/taxa.counts.tsv", "name", *samples) == {
        "Escherichia": [6, 0, 0],
        "Vibrio": [2, 1, 0],
        "Helicobacter": [0, 3, 0],
        "higher_rank": [0, 0, 0],
        "unclassified": [2, 0, 0],
    }
    assert by_name("out/taxa.fractions.tsv", "name", *samples)["Vibrio"] == [0.2, 0.25, 0]
    assert read_rows("out/taxa.bray_curtis.tsv")[0] == {
        "sample": "a",
        "a": "0.000000",
        "007": "0.750000",
        "blank": "",
    }
    first, _, blank = read_rows("out/overview.tsv")
    assert (first["group"], first["taxa"], blank["taxa_shannon"]) == ("gut", "2", "")
    shannon = -0.75 * math.log(0.75) - 0.25 * math.log(0.25)
    assert float(first["taxa_shannon"]) == pytest.approx(shannon, abs=1e-6)
    run("compare", *samples, "--rank", "class", "-o", "classes")
    assert by_name("classes/taxa.counts.tsv", "name", "a")["Gammaproteobacteria"] == [8]


@pytest.mark.parametrize("seed", range(8))
def test_diversity_is_scipys(seed):
    rng = np.random.default_rng(seed)
    counts = rng.integers(0, 50, (30, 7)) * (rng.random((30, 7)) < 0.5) * 1.0
    matrix = Matrix([], [], 28, list("abcdefg"), sparse.csr_array(counts), counts.sum(axis=0))
    richness, shannon, distances = measure_diversity(matrix)
    shares = (counts[:28] / counts[:28].sum(axis=0)).T
    assert richness.tolist() == (shares > 0).sum(axis=1).tolist()
    assert shannon == pytest.approx(stats.entropy(shares, axis=1))
    assert distances == pytest.approx(spatial.distance.cdist(shares, shares, "braycurtis"))


def test_an_ordination_recovers_a_plane():
    points = np.random.default_rng(1).random((9, 2))
    placed, variances = ordinate(spatial.distance.cdist(points, points))
    assert spatial.distance.pdist(placed) == pytest.approx(spatial.distance.pdist(points))
    assert variances.sum() == pytest.approx(1)
    assert variances[0] > variances[1]


def test_functions_are_weighted_by_a_samples_counts(run):
    run(*ANNOTATE, "-o", "plain")
    run(*ANNOTATE, "--counts", DATA / "counts.tsv", "-o", "gut")
    run("compare", "plain", "gut", "-o", "out")
    counts = by_name("out/cogs.counts.tsv", "cog", "plain", "gut")
    assert (counts["COG0148"], counts["no_hit"]) == ([1, 30], [1, 50])
    assert by_name("out/categories.fractions.tsv", "category", "plain", "gut")["J"] == [0.4, 0.2]
    weights = [row["function_weights"] for row in read_rows("out/overview.tsv")]
    assert weights == ["unweighted", "counts.tsv: gut"]
    run("compare", "catalogue=gut", "-o", "catalogue")
    assert by_name("catalogue/cogs.counts.tsv", "cog", "gut", "soil")["COG0148"] == [30, 1]


def test_samples_are_named_after_their_folders(run, refused):
    for sample in ("a", "b"):
        for panel in ("taxonomy", "coding"):
            shutil.copytree(DATA / f"{panel}-result", f"{sample}/{panel}")
    run("compare", *sorted(Path().glob("?/*")), f"c={DATA / 'function-result'}", "-o", "out")
    assert read_json("out/summary.json")["samples"] == ["a", "b", "c"]
    assert by_name("out/coding.counts.tsv", "status", "a", "b")["coding"] == [5, 5]
    assert "both are of the sample 'a'" in refused("compare", "a/coding", "a=b/coding")
    assert "a spreadsheet would run the name '@x'" in refused("compare", "@x=a/coding")


def test_different_databases_are_not_mixed(run, refused, classified):
    run("taxonomy", "classify", DATA / "e_coli.fasta", "--db", DATA / "taxonomy-nbc-db", "-o", "b")
    assert "a and b: they come from different databases" in refused("compare", classified("a"), "b")
    run(*ANNOTATE, "--method", "forest", "-o", "forest")
    assert "the forest alone" in refused("compare", DATA / "function-result", "forest")
    run("compare", "forest", "-o", "out")
    assert by_name("out/cogs.counts.tsv", "cog", "forest") == {"no_hit": [0], "no_cog": [5]}
    assert "not a folder of results" in refused("compare", DATA / "taxonomy-db")


@pytest.mark.parametrize("counts", [(), (3,)])
def test_one_sample_or_two_equal_ones_give_sound_plots(run, classified, counts):
    samples = classified("a", *counts), classified("b", *counts)
    for size in (1, 2):
        run("compare", *samples[:size], "-o", "out", "--force")
        for path in Path("out").iterdir():
            assert "nan" not in path.read_text().lower()
            assert path.suffix != ".svg" or ET.parse(path).getroot().tag.endswith("svg")


def test_names_stay_text(run):
    write("g.tsv", f"id\tfile\tlineage\ne\t{DATA / 'e_coli.fasta'}\td__=B();g__<i>&x\n")
    run("taxonomy", "build", "g.tsv", "-o", "db")
    run("taxonomy", "classify", DATA / "e_coli.fasta", "--db", "db", "-o", "one")
    write("groups.tsv", "sample\tgroup\n<b>\t</svg><u>\nother\t\n")
    run(
        "compare", "<b>=one", "other=one", "--groups", "groups.tsv", "--rank", "domain", "-o", "out"
    )
    page = Path("out/report.html").read_text()
    for tag in "ibu":
        assert f"&lt;{tag}&gt;" in page
        assert f"<{tag}>" not in page
    assert read_rows("out/taxa.counts.tsv")[0]["name"] == "'=B()"
