"""Building the images from Debian's packages, with no registry. Needs root."""

import os
import subprocess
from pathlib import Path

from staging import ROOT

BASE, IMAGE = "localhost/triptych-base:bookworm", "localhost/triptych:test"
CERTIFICATES = Path("/etc/ssl/certs/ca-certificates.crt")

# These let podman run inside another container, too.
SETTINGS = """[containers]
default_ulimits = ["nofile=1024:1024", "nproc=4096:4096"]
[engine]
runtime = "runc"
"""


def run(*command, cwd=ROOT):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout[-4000:] + done.stderr[-4000:]
    return done.stdout


def configure_podman(work):
    (work / "containers.conf").write_text(SETTINGS)
    os.environ["CONTAINERS_CONF"] = str(work / "containers.conf")


def build_images(work):
    """Build `IMAGE`, without RAPSearch2, and `work/triptych.sif`."""
    if not run("podman", "images", "--quiet", BASE):
        options = "--variant=apt", "--mode=root", "--include=ca-certificates"
        run("mmdebstrap", *options, "bookworm", work / "base.tar")
        run("podman", "import", work / "base.tar", BASE)
    run(
        *("podman", "build", "--pull=never", "--network=host", "-t", IMAGE),
        f"--volume={CERTIFICATES}:{CERTIFICATES}:ro",  # so that pip trusts what the host does
        *(f"--build-arg=BASE={BASE}", "--build-arg=RAPSEARCH_IMAGE=none"),
        *("-f", "containers/Containerfile", "."),
    )
    run("podman", "save", "-o", work / "triptych.tar", IMAGE)
    quickly = "--mksquashfs-args", "-noI -noD -noF"
    recipe = ROOT / "containers" / "triptych.def"
    run("apptainer", "build", *quickly, "triptych.sif", recipe, cwd=work)
    (work / "triptych.tar").unlink()
