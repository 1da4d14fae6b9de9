"""Runs a Python program so that a crash does not exit with 1, which testlib uses to reject."""

import os
import runpy
import sys
from types import TracebackType

CRASHED = 255


def report_crash(kind: type[BaseException], error: BaseException, trace: "TracebackType | None") -> None:
    sys.__excepthook__(kind, error, trace)
    sys.stderr.flush()
    os._exit(CRASHED)


sys.excepthook = report_crash
del sys.argv[0]
sys.path[0] = os.path.dirname(sys.argv[0])
runpy.run_path(sys.argv[0], run_name="__main__")
