"""Python loads this at its start. If the program then throws, the exit code is 255 in place of 1."""

import os
import sys


# The types are in a comment, so that Python 2 can load this too.
def _exit_as_crashed(kind, crash, trace):
    # type: (type[BaseException], BaseException, object) -> None
    sys.__excepthook__(kind, crash, trace)  # type: ignore[arg-type]
    sys.stderr.flush()
    os._exit(255)


sys.excepthook = _exit_as_crashed
