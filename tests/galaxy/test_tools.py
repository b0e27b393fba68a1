"""The tests of every tool and workflow, and what the forms offer."""

import shutil
import xml.etree.ElementTree as ET
from concurrent.futures import ThreadPoolExecutor

import pytest
from jobs import History
from staging import ROOT, planemo_test, tools_in

DATA = ROOT / "test-data"
TOOLS = list(tools_in(ROOT / "tools"))
WORKFLOWS = {path.name: path for path in sorted(ROOT.glob("tools/workflows/*.gxwf.yml"))}


@pytest.fixture(scope="module")
def outcomes(request, galaxy, tools):
    """Start the chosen tests a few at a time, since each mostly waits for Galaxy."""

    def test(name):
        if name in WORKFLOWS:
            return len(planemo_test(galaxy, "admin", WORKFLOWS[name])), 1
        tests = ET.parse(tools[name]).findall("tests/test")
        wanted = [at for at, own in enumerate(tests, 1) if can_run(own)]
        options = [f"--test_index={at}" for at in wanted] * (len(wanted) < len(tests))
        return len(planemo_test(galaxy, "admin", tools[name], *options)), len(wanted)

    chosen = [item for item in request.session.items if item.originalname == "test_planemo"]
    names = [item.callspec.params["name"] for item in chosen]
    with ThreadPoolExecutor(3) as pool:
        yield {name: pool.submit(test, name) for name in names}
        pool.shutdown(cancel_futures=True)


def can_run(test):
    """`.ci/run` installs DIAMOND. pip cannot."""
    return shutil.which("diamond") or test.find(".//param[@value='diamond']") is None


@pytest.mark.parametrize("name", [*TOOLS, *WORKFLOWS])
def test_planemo(outcomes, name):
    passed, written = outcomes[name].result()
    assert passed == written > 0


@pytest.mark.parametrize(
    ("paper", "tool"),
    [
        ("NBC-MP", "taxonomy_classify"),
        ("Woods", "function_annotate"),
        ("PORTRAIT", "coding_predict"),
    ],
)
def test_a_papers_name_finds_its_tool(galaxy, paper, tool):
    api = galaxy.api()
    assert (
        f"triptych_{tool}" in api.make_get_request(f"{api.url}/tools", params={"q": paper}).json()
    )


def test_forms_list_only_the_databases_that_suit_the_method(galaxy):
    history = History(galaxy.api(), "forms")
    lineage = "d__Bacteria;g__Escherichia;s__Escherichia coli"
    (table := galaxy.work / "genomes.tsv").write_text(f"id\tlineage\ne_coli\t{lineage}\n")
    genome = history.upload(DATA / "e_coli.fasta", "fasta")
    inputs = {"input|genomes": [genome], "input|table": history.upload(table, "tabular")}
    database = history.run("triptych_taxonomy_build", inputs)["db"]
    choice = {"search|reference|source": "history", "search|reference|history": database}
    history.run("triptych_taxonomy_classify", {"input|reads": genome} | choice)

    form = history.api.tools.build("triptych_taxonomy_classify", history_id=history.id)
    search = next(own for own in form["inputs"] if own["name"] == "search")
    installed = {}
    for case in search["cases"]:
        cached, datasets = (source["inputs"][0]["options"] for source in case["inputs"][0]["cases"])
        installed[case["value"]] = {option[1] for option in cached if "test" in option[1]}
        assert [option["id"] for option in datasets["hda"]] == [database["id"]]
    assert installed == {"fast": {"test-fast"}, "nbc-mp": {"test-nbc-mp"}, "nbc": set()}


def test_tpv_gives_memory_by_the_database(galaxy):
    history = History(galaxy.api("tpv"), "TPV")
    proteins = {"input|sequences": history.upload(DATA / "proteins.fasta", "fasta")}
    cached = {"search|reference|source": "cached", "search|reference|cached": "test-woods"}
    for database, megabytes in (({}, "3800"), (cached, "14000")):
        table = history.run("triptych_function_annotate", proteins | database)["table"]
        job = history.api.datasets.show_dataset(table["id"])["creating_job"]
        metrics = {own["name"]: own["value"] for own in galaxy.api().jobs.get_metrics(job)}
        assert (metrics["galaxy_slots"], metrics["galaxy_memory_mb"]) == ("4", megabytes)


@pytest.mark.parametrize("name", WORKFLOWS)
def test_a_workflow_runs_without_a_visit_to_the_editor(galaxy, name):
    """planemo fills in what a step leaves out. The form for running it does not."""
    api = galaxy.api()
    made = api.workflows.import_workflow_dict({"yaml_content": WORKFLOWS[name].read_text()})
    address = f"{api.url}/workflows/{made['id']}/download"
    assert (
        api.make_get_request(address, params={"style": "editor"}).json()["upgrade_messages"] == {}
    )
