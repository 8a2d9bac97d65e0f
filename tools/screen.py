"""A virtual display, for tests, pictures and frame times."""

import os
import subprocess
from contextlib import contextmanager


@contextmanager
def virtual_display():
    """Start Xvfb and point DISPLAY at it."""
    command = ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1920x1080x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            os.environ["DISPLAY"] = f":{server.stdout.readline().strip()}"
            yield
        finally:
            server.terminate()
