"""The tests. `nox` runs them all; `nox -t quick` is for daily work."""

from pathlib import Path
from tempfile import TemporaryDirectory

import nox

nox.options.default_venv_backend = "uv|virtualenv"
nox.options.reuse_venv = "yes"

ROOT = Path(__file__).parent.resolve()
PROJECT = nox.project.load_toml(ROOT / "pyproject.toml")
# Bytecode makes every start several times faster.
ENVIRONMENT = {"PYTHONDONTWRITEBYTECODE": None, "PYTHONPATH": None}


def install(session: nox.Session, *groups: str) -> None:
    session.env.update(ENVIRONMENT)
    session.install("-r", "requirements.txt", *nox.project.dependency_groups(PROJECT, *groups))


@nox.session(tags=["quick"])
def check(session: nox.Session) -> None:
    """ruff on all the code, and mypy on the package."""
    install(session, "check")
    session.run("ruff", "check")
    session.run("ruff", "format", "--check")
    session.run("mypy")


@nox.session(tags=["quick"])
def tests(session: nox.Session) -> None:
    """pytest."""
    install(session, "test")
    session.run("pytest", "-n", "2", *session.posargs)


@nox.session
def bounds(session: nox.Session) -> None:
    """pytest again, with the kernels compiled to check every index."""
    install(session, "test")
    cache = str(session.cache_dir / "bounds")
    session.run(
        "pytest", "-q", "-n", "2", env={"NUMBA_BOUNDSCHECK": "1", "TRIPTYCH_CACHE_DIR": cache}
    )


@nox.session
def neighbours(session: nox.Session) -> None:
    """Feed our results to the real taxpasta and MultiQC."""
    install(session, "test")
    # They need an older numpy than ours, and so an environment of their own.
    others = session.cache_dir.resolve() / "neighbours"
    session.run("python", "-m", "venv", "--without-pip", str(others))
    packages = nox.project.dependency_groups(PROJECT, "neighbours")
    session.install("pip")
    session.run("python", "-m", "pip", "--python", str(others), "install", "-q", *packages)
    session.run("pytest", "tests/neighbours.py", env={"NEIGHBOURS": str(others / "bin")})


@nox.session(default=False)
def programs(session: nox.Session) -> None:
    """The tests that need Debian's diamond-aligner and libsvm-tools."""
    install(session, "test")
    session.run("pytest", *map(str, sorted(Path("tests/programs").glob("*.py"))))


@nox.session(venv_backend="venv", reuse_venv=False)
def wheel(session: nox.Session) -> None:
    """Build a wheel, install it, and run the demo outside the checkout."""
    folder = Path(session.create_tmp()).resolve()
    session.run("python", "-m", "pip", "wheel", "-q", "--no-deps", "-w", str(folder), str(ROOT))
    run_installed_demo(session, str(next(folder.glob("*.whl"))))


@nox.session(venv_backend="venv", reuse_venv=False, default=False)
def git(session: nox.Session) -> None:
    """Install the last commit from a git URL, and run the demo. Needs git."""
    run_installed_demo(session, f"git+{ROOT.as_uri()}")


def run_installed_demo(session: nox.Session, package: str) -> None:
    session.env.update(ENVIRONMENT)
    session.install(package)
    with TemporaryDirectory() as folder, session.chdir(folder):
        session.run("triptych", "demo", "-o", "demo", env={"TRIPTYCH_CACHE_DIR": f"{folder}/cache"})
        if "\tEscherichia coli\t" not in Path("demo/taxonomy/taxonomy.tsv").read_text():
            session.error("the demo found no Escherichia coli")


@nox.session
def galaxy(session: nox.Session) -> None:
    """planemo's lint and tests, against a real Galaxy on the loopback interface."""
    session.env.update(ENVIRONMENT)
    session.install(*nox.project.dependency_groups(PROJECT, "galaxy"))
    # Jobs get the tools' requirements alone, in an environment apart from Galaxy's.
    tools = session.cache_dir.resolve() / "tool-environment"
    session.run("python", "-m", "venv", str(tools))
    session.run(
        str(tools / "bin" / "pip"), "install", "-q", "-r", "requirements.txt", external=True
    )
    session.run("python", "tests/galaxy/check_tools.py", str(tools), *session.posargs)
