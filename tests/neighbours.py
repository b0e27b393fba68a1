"""Our results, read by the real taxpasta and MultiQC. `nox -s neighbours` installs them."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from helpers import DATA, read_rows, write_fasta


@pytest.fixture(autouse=True)
def samples(run, monkeypatch):
    """Samples with some, all and none of their reads classified, and a blank."""
    monkeypatch.setenv("PATH", os.environ["NEIGHBOURS"], prepend=os.pathsep)
    inputs = {
        "mixed": DATA / "reads_1.fastq.gz",
        "all": DATA / "e_coli.fasta",
        "none": write_fasta("none.fa", ["A" * 100]),
        "blank": write_fasta("blank.fa", []),
    }
    for name, reads in inputs.items():
        run("taxonomy", "classify", reads, "--db", DATA / "taxonomy-db", "-o", name)
        Path(name, "kraken.report").rename(f"{name}.report")


def test_taxpasta_merges_the_reports():
    reports = sorted(Path().glob("*.report"))
    subprocess.run(["taxpasta", "merge", "-p", "kraken2", "-o", "merged.tsv", *reports], check=True)
    counts = {row.pop("taxonomy_id"): row for row in read_rows("merged.tsv")}
    assert counts["562"] == {"all": "1", "blank": "0", "mixed": "10", "none": "0"}
    assert counts["0"] == {"all": "0", "blank": "0", "mixed": "10", "none": "1"}


def test_multiqc_finds_the_species():
    subprocess.run(
        ["multiqc", "--no-version-check", "--no-ai", "--strict", "-m", "kraken", "."], check=True
    )
    data = json.loads(Path("multiqc_data/multiqc_data.json").read_bytes())
    samples = data["report_saved_raw_data"]["multiqc_kraken"]
    assert samples["mixed"]["S"]["Vibrio cholerae"] == 10
    assert samples["all"]["G"] == {"Escherichia": 1}
