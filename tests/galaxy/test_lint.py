"""planemo's checks, with no warning. Those that are left out need bio.tools or a public server."""

import subprocess

from staging import ROOT, planemo, tools_in

STRICT = "--fail_level", "warn"


def test_the_repositories_ship_every_tool(tools):
    assert sorted(tools) == sorted(tools_in(ROOT / "tools"))


def test_tools(work, tools):
    planemo(work, "lint", *STRICT, "--skip", "BioToolsValid", *tools.values())


def test_repositories(work):
    skipped = "version_bumped,shed_remote_repository_url,BioToolsValid"
    planemo(work, "shed_lint", *STRICT, "--tools", "--skip", skipped, ROOT)


def test_tpv_rules():
    subprocess.run(["tpv", "lint", ROOT / "admin" / "tpv_rules.yml"], check=True)
