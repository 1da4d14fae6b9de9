"""interactor INPUT LOG ANSWER talks with the submission on standard input and output.

It exits as testlib's interactors do, and says why on standard error.
"""

import sys
from pathlib import Path
from typing import NoReturn

ACCEPTED, WRONG = 0, 1
MOST_GUESSES = 30


def quit_with(verdict: int, message: str) -> NoReturn:
    print(message, file=sys.stderr)
    sys.exit(verdict)


n, secret = map(int, Path(sys.argv[1]).read_text().split())
print(n, flush=True)

for count in range(1, MOST_GUESSES + 1):
    line = sys.stdin.buffer.readline(100).strip()
    guess = int(line) if line.isdigit() else 0
    if not 1 <= guess <= n:
        quit_with(WRONG, f"guess {count} is missing, or is not a number from 1 to {n}")
    print("higher" if secret > guess else "lower" if secret < guess else "correct", flush=True)
    if guess == secret:
        quit_with(ACCEPTED, f"found with guess {count}")
quit_with(WRONG, f"not found in {MOST_GUESSES} guesses")
