"""What the Galaxy tools call. It runs the package that lies beside it, or the image's own."""

import os
import sys

if os.environ.get("TRIPTYCH_IMAGE"):  # that copy has its kernels compiled
    del sys.path[0]

from triptych.cli import run

run()
