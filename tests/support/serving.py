"""`witchcore serve` in a process of its own."""

import subprocess
import sys
from contextlib import contextmanager


@contextmanager
def serving(folder, *arguments):
    """Run the server in `folder`, and give the address that it prints. It is killed without warning."""
    command = [sys.executable, "-m", "witchcore", "serve", *arguments]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().strip()
            assert address.startswith("http://127.0.0.")
            yield address
        finally:
            server.kill()
