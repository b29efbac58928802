"""`witchcore serve` in a process of its own."""

import subprocess
import sys
from contextlib import contextmanager


@contextmanager
def serving(*arguments, cwd=None):
    """Run the server, and give the address that it prints."""
    command = [sys.executable, "-m", "witchcore", "serve", *arguments]
    with subprocess.Popen(command, cwd=cwd, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().strip()
            assert address.startswith("http://127.0.0.1:")
            yield address
        finally:
            server.terminate()
