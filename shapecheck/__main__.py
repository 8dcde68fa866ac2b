"""`python -m shapecheck`."""

import os
import sys
from importlib.util import find_spec

if __name__ == "__main__":
    # `-m` puts the working folder first, where a checked `tokenize.py` would be imported and run.
    if sys.path[0] == os.getcwd():
        del sys.path[0]
    # In shapecheck's own checkout it finds the bare sources, which have their stubs elsewhere.
    if find_spec("shapecheck.stubs") is None:
        for name in [name for name in sys.modules if name.partition(".")[0] == "shapecheck"]:
            del sys.modules[name]
        if find_spec("shapecheck") is None:
            print("shapecheck is not installed; run `pip install .` here first", file=sys.stderr)
            sys.exit(2)

    from shapecheck._cli.main import main

    sys.exit(main())
