"""`python -m witchcore`."""

import sys

from witchcore.cli import main

if __name__ == "__main__":
    sys.exit(main())
