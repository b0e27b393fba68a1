import os
import shutil
from pathlib import Path

import pytest
from images import IMAGE, build_images, configure_podman
from name_image import name_image
from server import running_galaxy
from staging import ROOT, stage_repositories


@pytest.fixture(scope="session")
def work():
    """It is kept, for its logs."""
    folder = ROOT / ".galaxy" / os.environ["GALAXY_TEST_NAME"]
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    configure_podman(folder)
    os.environ["SLURM_CONF"] = str(folder / "slurm.conf")
    return folder


@pytest.fixture(scope="session")
def tool_environment():
    return Path(os.environ["TOOL_ENVIRONMENT"])


@pytest.fixture(scope="session")
def tools(work):
    staged = stage_repositories(work)
    name_in = {path.with_name("macros.xml") for path in staged.values()}
    for macros in name_in:
        name_image(IMAGE, macros)
    return staged


@pytest.fixture(scope="session")
def images(work):
    build_images(work)
    yield
    (work / "triptych.sif").unlink()


@pytest.fixture(scope="session")
def galaxy(work, tools, tool_environment):
    sif = {"type": "singularity", "shell": "/bin/bash", "identifier": work / "triptych.sif"}
    apptainer = {"singularity_cmd": shutil.which("apptainer"), "container_override": [sif]}
    podman = {
        "docker_cmd": "podman",
        "env": [{"name": "CONTAINERS_CONF", "value": os.environ["CONTAINERS_CONF"]}],
        "docker_run_extra_arguments": "--pull=never",
    }
    environments = {
        "podman": ("docker", podman),
        "apptainer": ("singularity", apptainer),
        "slurm": ("slurm", apptainer),
    }
    with running_galaxy(work, list(tools.values()), tool_environment, environments) as running:
        yield running
