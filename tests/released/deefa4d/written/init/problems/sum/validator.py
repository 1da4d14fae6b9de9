"""Exits with 0 if standard input is a valid test, and otherwise says why it is not."""

import re
import sys

INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")


def integers(line: str, number: int, low: int, high: int) -> list[int]:
    words = line.split(" ")
    for word in words:
        if not INTEGER.fullmatch(word) or not low <= int(word) <= high:
            sys.exit(f"line {number}: {word!r} is not an integer from {low} to {high}")
    return [int(word) for word in words]


def main() -> None:
    lines = sys.stdin.buffer.read().decode("latin-1").split("\n")
    if len(lines) != 3 or lines[2]:
        sys.exit("expected exactly two lines, each ending in a newline")
    count = integers(lines[0], 1, 1, 100_000)
    values = integers(lines[1], 2, -(10**9), 10**9)
    if count != [len(values)]:
        sys.exit(f"line 1: expected {len(values)}, the number of integers on line 2")


main()
