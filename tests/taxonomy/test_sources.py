"""Databases from NCBI Datasets, and from servers laid out as RefSeq's and MGnify's are."""

import gzip
import json
import shutil
import tarfile
from pathlib import Path

import pytest

from helpers import DATA, read_json, write

SUMMARY_HEADER = (
    "##  See the README for a description of the columns in this file.\n"
    "#assembly_accession\tbioproject\trefseq_category\ttaxid\torganism_name\tversion_status\t"
    "assembly_level\tgenome_rep\tftp_path\n"
)
MORE_TAXA = [
    (564, 561, "species", "Escherichia fergusonii"),
    (9, 662, "species", "Vibrio sp. X"),
    (9606, 1, "species", "Homo sapiens"),
]
ASSEMBLIES = {
    "bacteria": [
        (1, "na", 562, "Escherichia coli", "latest", "Complete Genome", "e_coli"),
        (2, "reference genome", 562, 'Escherichia coli "K-12', "latest", "Chromosome", "e_coli"),
        (3, "na", 564, "Escherichia fergusonii", "latest", "Contig", "h_pylori"),
        (4, "na", 666, "Vibrio cholerae", "replaced", "Complete Genome", "v_cholerae"),
        (5, "na", 666, "Vibrio cholerae", "latest", "Scaffold", "v_cholerae"),
        (6, "na", 9, "Vibrio sp. X", "latest", "Complete Genome", "v_cholerae"),
    ],
    "vertebrate_mammalian/Homo_sapiens": [
        (7, "reference genome", 9606, "Homo sapiens", "latest", "Chromosome", "s_aureus")
    ],
}
REFSEQ = "db", "fetch", "refseq", "--group", "bacteria"
CATALOGUE = "server/pub/databases/metagenomics/mgnify_genomes/human-gut/v2.0.2"


def genome(name):
    return (DATA / f"{name}.fasta").read_bytes()


def included(database="db"):
    return {
        entry["id"]: entry["taxon"] for entry in read_json(f"{database}/manifest.json")["included"]
    }


@pytest.fixture
def refseq(server):
    write(
        "nodes.dmp",
        (DATA / "nodes.dmp").read_text()
        + "".join(f"{a}\t|\t{b}\t|\t{c}\t|\n" for a, b, c, _ in MORE_TAXA),
    )
    write(
        "names.dmp",
        (DATA / "names.dmp").read_text()
        + "".join(f"{a}\t|\t{d}\t|\t\t|\tscientific name\t|\n" for a, *_, d in MORE_TAXA),
    )
    with tarfile.open("taxdump", "w:gz") as archive:
        archive.add("nodes.dmp")
        archive.add("names.dmp")
    md5 = write("server/pub/taxonomy/taxdump.tar.gz", Path("taxdump").read_bytes())
    write("server/pub/taxonomy/taxdump.tar.gz.md5", f"{md5}  taxdump.tar.gz\n")
    for group, assemblies in ASSEMBLIES.items():
        summary = SUMMARY_HEADER
        for number, *cells, source in assemblies:
            accession = f"GCF_00000000{number}.1"
            folder, name = (
                f"genomes/all/GCF/000/000/00{number}/{accession}_ASM",
                f"{accession}_ASM_genomic.fna.gz",
            )
            md5 = write(f"server/{folder}/{name}", gzip.compress(genome(source)))
            write(
                f"server/{folder}/md5checksums.txt",
                f"{'0' * 32}  ./{accession}_ASM_cds_from_genomic.fna.gz\n{md5}  ./{name}\n",
            )
            address = f"https://ftp.ncbi.nlm.nih.gov/{folder}" + "/" * (number % 2)
            summary += "\t".join(map(str, [accession, "PRJNA1", *cells, "Full", address])) + "\n"
        write(f"server/genomes/refseq/{group}/assembly_summary.txt", summary)
    return server


def test_refseq_takes_the_best_assembly_of_each_species_or_genus(run, refseq):
    outcome = run(*REFSEQ, *refseq.options)
    assert included() == {
        "GCF_000000002.1": "Escherichia coli",
        "GCF_000000003.1": "Escherichia fergusonii",
        "GCF_000000005.1": "Vibrio cholerae",
    }
    assert "Left out 1: of no named species" in outcome.stderr
    assert not list(Path("cache/downloads").iterdir())
    run(*REFSEQ, "--one-per", "genus", "--human", "--downloads", "kept", *refseq.options)
    assert sorted(included().values()) == ["Escherichia coli", "Homo sapiens", "Vibrio cholerae"]
    assert len(list(Path("kept/refseq").glob("*.fna.gz"))) == 3
    assert "one per genus" in run("db", "info", "db").stdout


def test_an_interrupted_download_is_resumed(run, refseq):
    refseq.cut_off.append("GCF_000000005.1_ASM_genomic")
    assert "the download failed" in run(*REFSEQ, *refseq.options, status=1).stderr
    assert not Path("db").exists()
    refseq.cut_off.clear()
    refseq.requests.clear()
    run(*REFSEQ, *refseq.options)
    assert len(included()) == 3
    assert {request.split("/")[-2] for request in refseq.requests} == {"GCF_000000005.1_ASM"}


def test_a_wrong_checksum_and_a_missing_file_are_named(run, refseq):
    (file,) = Path("server").rglob("GCF_000000003.1_ASM_genomic.fna.gz")
    file.write_bytes(gzip.compress(genome("e_coli")))
    assert (
        f"{file.name}: the file does not match its checksum"
        in run(*REFSEQ, *refseq.options, status=1).stderr
    )
    assert "404" in run(*REFSEQ, "--group", "fungi", *refseq.options, status=1).stderr
    write("server/genomes/refseq/fungi/assembly_summary.txt", "<html>Busy</html>")
    assert (
        "not an assembly summary"
        in run(*REFSEQ, "--group", "fungi", *refseq.options, status=1).stderr
    )


def test_nothing_is_fetched_for_an_output_that_would_be_refused(run, refseq):
    shutil.copytree(DATA / "taxonomy-db", "db")
    assert "use --force" in run(*REFSEQ, *refseq.options[:-1], status=1).stderr
    assert refseq.requests == []


def test_mgnify_takes_each_representative_and_checks_its_length(run, server):
    rows = [
        ("MGYG000000001", "MGYG000000001", "g__Escherichia;s__Escherichia coli", "e_coli"),
        ("MGYG000000002", "MGYG000000001", "g__Escherichia;s__Escherichia coli", "e_coli"),
        ("MGYG000001303.1", "MGYG000001303.1", "g__Vibrio;s__", "v_cholerae"),
    ]
    table = "".join(
        f"{name}\tMAG\t20000\t{best}\td__Bacteria;{lineage}\n" for name, best, lineage, _ in rows
    )
    write(
        f"{CATALOGUE}/genomes-all_metadata.tsv",
        f"Genome\tGenome_type\tLength\tSpecies_rep\tLineage\n{table}",
    )
    for name, _, _, source in rows:
        file = f"{CATALOGUE}/species_catalogue/{name[:11]}/{name}/genome/{name}.fna"
        write(file, genome(source))
    write(file, genome(source)[:-101])
    assert (
        "19,900 bases, but should have 20,000"
        in run("db", "fetch", "mgnify", *server.options, status=1).stderr
    )
    write(file, genome(source))
    run("db", "fetch", "mgnify", "--method", "nbc-mp", "-k", 9, *server.options)
    assert included() == {"MGYG000000001": "Escherichia coli", "MGYG000001303.1": "MGYG000001303.1"}


def test_another_catalogue_needs_its_release(run, server):
    assert (
        "Give the --release"
        in run("db", "fetch", "mgnify", "--catalogue", "marine", *server.options, status=2).stderr
    )
    assert "mgnify" in run("db", "list").stdout


@pytest.fixture
def package(run):
    shutil.unpack_archive(DATA / "ncbi_dataset.zip", "download")
    return Path("download/ncbi_dataset/data")


@pytest.mark.parametrize("path", [DATA / "ncbi_dataset.zip", "download", "download/ncbi_dataset"])
@pytest.mark.usefixtures("package")
def test_a_download_of_ncbi_datasets(run, path):
    outcome = run("taxonomy", "build", path, "--taxdump", DATA, "-o", "db")
    assert included() == {
        "GCF_000000001.1": "Escherichia coli",
        "GCA_000000002.1": "Vibrio cholerae",
    }
    assert "Left out GCA_000000001.1: the same assembly as GCF_000000001.1" in outcome.stderr
    assert {path.suffix for path in Path("db").iterdir()} == {".json", ".npy"}


def test_unusable_downloads_of_ncbi_datasets(refused, package):
    assert "needs --taxdump" in refused("taxonomy", "build", "download")
    assert "nor a download of NCBI Datasets" in refused("taxonomy", "build", DATA)
    write("cut.zip", (DATA / "ncbi_dataset.zip").read_bytes()[:-100])
    assert "cut off" in refused("taxonomy", "build", "cut.zip", "--taxdump", DATA)
    catalogue = read_json(package / "dataset_catalog.json")
    catalogue["assemblies"][-1]["files"][0]["filePath"] = str(DATA / "e_coli.fasta")
    write(package / "dataset_catalog.json", json.dumps(catalogue))
    assert "GCA_000000002.1 has no genome file" in refused(
        "taxonomy", "build", "download", "--taxdump", DATA
    )
