"""`python -m shapecheck`."""

import os
import sys

if __name__ == "__main__":
    # `-m` puts the working folder first, where a checked `tokenize.py` would be imported and run.
    if sys.path[0] == os.getcwd():
        del sys.path[0]

    from shapecheck._cli.main import main

    sys.exit(main())
