"""Lint and test the tools as the Tool Shed would ship them. `nox -s galaxy` runs this.

python tests/galaxy/check_tools.py TOOL_ENVIRONMENT [PART_OF_TOOL_NAME]
"""

import json
import shutil
import subprocess
import sys
import xml.etree.ElementTree as ET
from pathlib import Path

from server import running_galaxy

ROOT = Path(__file__).resolve().parents[2]
WORK = ROOT / ".galaxy"


# Galaxy 26.1's test client uploads a folder's tar file without flushing it, so that folders of some
# sizes arrive empty. With no buffer, all arrive.
PLANEMO = """
import functools, tempfile, types, planemo.cli, galaxy.tool_util.cwl.util as staging
staging.tempfile = types.SimpleNamespace(**vars(tempfile))
staging.tempfile.NamedTemporaryFile = functools.partial(tempfile.NamedTemporaryFile, buffering=0)
planemo.cli.planemo()
"""


def planemo(*arguments):
    subprocess.run([sys.executable, "-c", PLANEMO, *arguments], cwd=WORK, check=True)


def stage_repositories():
    """Pack each repository of .shed.yml, unpack it, and return the tool files."""
    # With --tar_only nothing is sent. The target only keeps planemo from asking the public shed.
    planemo("shed_upload", "--tar_only", "--shed_target", "http://127.0.0.1:9009", ROOT)
    for archive in WORK.glob("shed_upload_triptych_*.tar.gz"):
        name = archive.name.removeprefix("shed_upload_").removesuffix(".tar.gz")
        shutil.unpack_archive(archive, WORK / "stage" / name, filter="data")
    tools = sorted(path for path in WORK.glob("stage/*/*.xml") if path.name != "macros.xml")
    if [path.name for path in tools] != sorted(path.name for path in ROOT.glob("tools/*/*.xml")):
        raise SystemExit(".shed.yml does not ship exactly the tools in tools/")
    return tools


def drop_tests_that_need_diamond(tools):
    for path in tools:
        tool = ET.parse(path)
        for test in tool.findall("tests/test"):
            if test.find(".//param[@value='diamond']") is not None:
                tool.find("tests").remove(test)
                tool.write(path)
                print(f"diamond is not installed: one test of {path.name} is left out")


def main(tool_environment, wanted=""):
    shutil.rmtree(WORK, ignore_errors=True)
    WORK.mkdir()
    tools = [path for path in stage_repositories() if wanted in path.name]
    planemo(
        "lint", "--skip", "BioToolsValid", "--fail_level", "warn", *tools
    )  # that one needs bio.tools
    if not shutil.which("diamond"):
        drop_tests_that_need_diamond(tools)
    with running_galaxy(WORK, tools, Path(tool_environment).resolve()) as (url, key):
        server = ["--galaxy_url", url, "--galaxy_admin_key", key, "--galaxy_user_key", key]
        planemo("test", "--engine", "external_galaxy", *server, *tools)

    # planemo also succeeds when tests are skipped.
    results = json.loads((WORK / "tool_test_output.json").read_text())["tests"]
    passed = sum(result["data"]["status"] == "success" for result in results)
    written = sum(len(ET.parse(path).findall("tests/test")) for path in tools)
    print(f"planemo: {passed} passed, {written - passed} failed")
    sys.exit(passed != written or not written)


if __name__ == "__main__":
    main(*sys.argv[1:])
