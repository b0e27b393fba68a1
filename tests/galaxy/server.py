"""A throwaway Galaxy on the loopback interface, run from the `galaxy` package."""

import contextlib
import json
import os
import secrets
import signal
import socket
import subprocess
import time
import urllib.request
from pathlib import Path

from bioblend.galaxy import GalaxyInstance

SECONDS_TO_START = 600


@contextlib.contextmanager
def running_galaxy(work, tools, tool_environment):
    """Start Galaxy with these tool files, and give its address and an admin's API key.

    Jobs run in the virtual environment `tool_environment`.
    """
    bootstrap_key = secrets.token_hex(16)
    config = write_config(work, tools, tool_environment, bootstrap_key)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    queues = "celery,galaxy.internal,galaxy.external"
    worker = f"celery --app galaxy.celery worker --pool threads --concurrency 2 --queues {queues}"
    with process(["galaxy-web", "-c", config, "-b", address], config, work / "galaxy.log") as web:
        wait_until_up(f"http://{address}", web, work / "galaxy.log")
        with process(worker.split(), config, work / "celery.log"):
            users = GalaxyInstance(f"http://{address}", key=bootstrap_key).users
            admin = users.create_local_user("admin", "admin@example.org", secrets.token_hex(16))
            yield f"http://{address}", users.create_user_apikey(admin["id"])


def write_config(work, tools, tool_environment, bootstrap_key):
    # Jobs activate Galaxy's own environment last, so ours comes in as the requirement `python`.
    (work / "dependencies" / "python").mkdir(parents=True)
    (work / "dependencies" / "python" / "3.11").symlink_to(tool_environment)
    entries = "".join(f'<tool file="{path}"/>' for path in ["data_source/upload.xml", *tools])
    (work / "tool_conf.xml").write_text(f"<toolbox>{entries}</toolbox>")
    # The default tables would have Galaxy look up a genome browser's site at start.
    (work / "tables.xml").write_text("<tables/>")
    cache = {"name": "TRIPTYCH_CACHE_DIR", "value": str(work / "cache")}
    settings = {
        "data_dir": work / "data",
        "managed_config_dir": work / "data" / "config",
        "tool_data_path": work / "data" / "tool-data",
        "tool_config_file": work / "tool_conf.xml",
        "tool_data_table_config_path": work / "tables.xml",
        "tool_dependency_dir": work / "dependencies",
        "dependency_resolvers": [{"type": "galaxy_packages"}],
        "container_resolvers": [{"type": "explicit"}],
        "job_config": {
            "runners": {
                "local": {"load": "galaxy.jobs.runners.local:LocalJobRunner", "workers": 2}
            },
            "execution": {
                "default": "host",
                "environments": {"host": {"runner": "local", "local_slots": 2, "env": [cache]}},
            },
        },
        "admin_users": "admin@example.org",
        "bootstrap_admin_api_key": bootstrap_key,
        "id_secret": secrets.token_hex(16),
        "conda_auto_init": False,
        "involucro_auto_init": False,
        "enable_mulled_containers": False,
        "tool_training_recommendations": False,
        "enable_celery_tasks": True,
        "metadata_strategy": "directory_celery",
    }
    (work / "galaxy.yml").write_text(json.dumps({"galaxy": settings}, default=str, indent=2))
    return work / "galaxy.yml"


@contextlib.contextmanager
def process(command, config, log: Path):
    """Run a program in a process group of its own, and end the group afterwards."""
    # Without bytecode, every job would compile Galaxy's modules anew.
    environment = {**os.environ, "GALAXY_CONFIG_FILE": str(config), "PYTHONDONTWRITEBYTECODE": ""}
    with log.open("wb") as file:
        child = subprocess.Popen(
            command,
            cwd=config.parent,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=file,
            stderr=file,
            start_new_session=True,
        )
    try:
        yield child
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(child.pid, signal.SIGKILL)
        child.wait()


def wait_until_up(url, web, log):
    deadline = time.monotonic() + SECONDS_TO_START
    while web.poll() is None and time.monotonic() < deadline:
        with contextlib.suppress(OSError), urllib.request.urlopen(f"{url}/api/version", timeout=5):
            return
        time.sleep(1)
    raise SystemExit(f"Galaxy did not start. The end of {log}:\n{log.read_text()[-5000:]}")
