"""checker INPUT OUTPUT ANSWER exits as testlib's checkers do, and says why on standard error."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NoReturn

ACCEPTED, WRONG, JURY_IS_WRONG = 0, 1, 3


def quit_with(verdict: int, message: str) -> NoReturn:
    print(message, file=sys.stderr)
    sys.exit(verdict)


def difference_of_pair(tokens: Iterator[bytes], a: list[int], if_bad: int, where: str) -> int:
    """The output and the answer are read by the same function, so that the answer is checked too."""
    pair = [next(tokens, b""), next(tokens, b"")]
    i, j = (int(token) if token.isdigit() and len(token) < 10 else 0 for token in pair)
    if not (1 <= i <= len(a) and 1 <= j <= len(a) and i != j):
        quit_with(if_bad, f"{where}: expected two different positions")
    return abs(a[i - 1] - a[j - 1])


given, output, answer = (iter(Path(name).read_bytes().split()) for name in sys.argv[1:4])
for number in range(1, int(next(given)) + 1):
    a = [int(next(given)) for _ in range(int(next(given)))]
    where = f"case {number}"
    least = difference_of_pair(answer, a, JURY_IS_WRONG, where)
    found = difference_of_pair(output, a, WRONG, where)
    if found != least:
        quit_with(JURY_IS_WRONG if found < least else WRONG, f"{where}: the pair differs by {found}, the answer's by {least}")
if next(output, None) is not None:
    quit_with(WRONG, "the output goes on after the last case")
quit_with(ACCEPTED, "ok")
