"""One input over many jobs of a real Slurm, each inside Apptainer."""

import pytest
from slurm import running_slurm
from staging import ROOT, planemo_test


@pytest.mark.usefixtures("images")
def test_the_split_workflow_on_slurm(galaxy):
    with running_slurm(galaxy.work):
        workflow = ROOT / "tools" / "workflows" / "split_and_merge.gxwf.yml"
        assert len(planemo_test(galaxy, "slurm", workflow)) == 1
    jobs = [own for own in galaxy.api("slurm").jobs.get_jobs() if "triptych" in own["tool_id"]]
    assert (
        len(jobs) == (galaxy.work / "slurm-jobs.txt").read_text().count("JobState=COMPLETED") == 5
    )
    for job in jobs:
        metrics = {own["name"]: own["value"] for own in galaxy.api().jobs.get_metrics(job["id"])}
        assert (metrics["container_type"], metrics["galaxy_slots"]) == ("singularity", "2")
