"""The docs are true of the product."""

import re
import shlex
import subprocess

import pytest
from command_reference import PAGE, reference

from helpers import PROGRAM, ROOT


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text("utf-8")
    return "".join(re.findall(rf"(?ms)^```{language}\n(.*?)^```", text))


@pytest.mark.slow
def test_the_tutorial_and_the_python_example(tmp_path, monkeypatch, capsys):
    steps = [step.splitlines() for step in re.split(r"(?m)^\$ ", blocks("tutorial.md", "console"))]
    script = f'set -e; exec 2>&1; triptych() {{ {shlex.join(map(str, PROGRAM))} "$@"; }}'
    script += "".join(f"\necho NEXT\n{command}" for command, *_ in steps[1:])
    done = subprocess.run(["sh", "-c", script], cwd=tmp_path, stdout=subprocess.PIPE, check=False)
    assert done.returncode == 0, done.stdout.decode()
    outputs = done.stdout.decode().split("NEXT\n")
    assert len(outputs) == len(steps) > 20
    for step, output in zip(steps, outputs, strict=True):
        for line in step[1:]:
            assert line.split() in map(str.split, output.splitlines()), f"{step[0]}\n{output}"

    monkeypatch.chdir(tmp_path / "tutorial")
    exec(blocks("python.md", "python"), {})
    assert capsys.readouterr().out == "100\n383\n200\n"


def test_the_command_reference_is_current():
    assert PAGE.read_text("utf-8") == reference(), "run recipes/command_reference.py"


def test_links_in_the_docs_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name}: {path}"
            if anchor:
                titles = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
                anchors = [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]
                assert anchor in anchors, f"{page.name}: {path}#{anchor}"
