"""A throwaway Tool Shed on the loopback interface, run from the `galaxy-tool-shed` package."""

import contextlib
import json
import secrets

import requests
from processes import answers, free_port, process, wait_for

OWNER = "triptych"
CATEGORIES = "Metagenomics", "Sequence Analysis", "Transcriptomics", "Data Managers"


@contextlib.contextmanager
def running_shed(work):
    """Give its address, and the API key of the repositories' owner."""
    port, email, secret = free_port(), f"{OWNER}@example.org", secrets.token_hex(16)
    url, config = f"http://127.0.0.1:{port}", work / "tool_shed.yml"
    folders = ("file_path", "new_file_path", "hgweb_config_dir", "tool_data_path")
    for name in folders:
        (work / name).mkdir(parents=True)
    settings = {name: str(work / name) for name in folders} | {
        "database_connection": f"sqlite:///{work}/shed.sqlite?isolation_level=IMMEDIATE",
        "admin_users": email,
        "bootstrap_admin_api_key": secret,
        "id_secret": secrets.token_hex(16),
    }
    config.write_text(json.dumps({"tool_shed": settings}))
    server = (
        f"uvicorn --factory tool_shed.webapp.fast_factory:factory --host 127.0.0.1 --port {port}"
    )

    def post(path, key, **body):
        response = requests.post(f"{url}/api/{path}", json=body, headers={"x-api-key": key})
        response.raise_for_status()

    with process(server.split(), work / "shed.log", TOOL_SHED_CONFIG_FILE=config) as child:
        wait_for(lambda: answers(f"{url}/api/version"), child, work / "shed.log")
        post("users", secret, username=OWNER, email=email, password=secret)
        key = requests.get(f"{url}/api/authenticate/baseauth", auth=(email, secret)).json()[
            "api_key"
        ]
        for name in CATEGORIES:
            post("categories", key, name=name, description=name)
        yield url, key
