"""`python -m shapecheck`."""

import sys

from shapecheck._cli.main import main

if __name__ == "__main__":
    sys.exit(main())
