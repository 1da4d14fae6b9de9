"""Runs a Python program so that a crash does not exit with 1, which testlib uses to reject."""

import os
import runpy
import sys
import traceback

CRASHED = 255

del sys.argv[0]
sys.path[0] = os.path.dirname(sys.argv[0])
try:
    runpy.run_path(sys.argv[0], run_name="__main__")
except Exception:
    traceback.print_exc()
    sys.exit(CRASHED)
