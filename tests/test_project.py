"""Files that must agree with each other."""

import ast
import re
import xml.etree.ElementTree as ET

from helpers import ROOT
from triptych import __version__

MAY_IMPORT = {"core": {"core"}} | {
    panel: {"core", panel} for panel in ("taxonomy", "function", "coding")
}


def test_galaxy_asks_for_the_pinned_versions():
    macros = ET.parse(ROOT / "tools" / "macros.xml")
    wanted = {
        node.text.removeprefix("python-"): node.get("version")
        for node in macros.iter("requirement")
    }
    pinned = dict(
        re.findall(r"^(\S+)==(\S+)", (ROOT / "requirements.txt").read_text(), re.MULTILINE)
    )
    assert wanted == pinned | {"python": "3.11"}
    assert macros.find("token[@name='@TOOL_VERSION@']").text == __version__


def test_no_panel_imports_another_and_the_core_imports_none():
    for package, allowed in MAY_IMPORT.items():
        files = (ROOT / "scripts" / "triptych" / package).rglob("*.py")
        nodes = [node for file in files for node in ast.walk(ast.parse(file.read_text()))]
        modules = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
        assert {
            module.split(".")[1] for module in modules if module.startswith("triptych.")
        } == allowed
