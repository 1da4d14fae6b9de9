"""Python loads this at its start. If any thread then throws, the exit code is 255 in place of 1 or 0."""

import os
import sys
import threading


# The types are in comments, so that Python 2 can load this too.
def _exit_as_crashed(kind, crash, trace):
    # type: (type[BaseException], BaseException | None, object) -> None
    try:
        sys.__excepthook__(kind, crash, trace)  # type: ignore[arg-type]
        sys.stderr.flush()
    finally:
        os._exit(255)


def _exit_if_thread_failed(ending):
    # type: (threading.ExceptHookArgs) -> None
    if not isinstance(ending.exc_value, SystemExit):
        _exit_as_crashed(ending.exc_type, ending.exc_value, ending.exc_traceback)
    elif ending.exc_value.code:
        # A rejection would otherwise pass for an acceptance.
        advice = "sys.exit ends only this thread; give the verdict from the main thread"
        _exit_as_crashed(SystemExit, SystemExit(advice), ending.exc_traceback)


sys.excepthook = _exit_as_crashed
threading.excepthook = _exit_if_thread_failed
