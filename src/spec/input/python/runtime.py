#!/usr/bin/env python3
"""Validates the input on standard input: it exits with 42 if that is valid, and else with 43.

judge wrote this from an input.spec. The argument `groups=a,b` adds the conditions of those groups.
The description of the input is at the end of the file.
"""

from __future__ import annotations

import math
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import Any

VALID, INVALID = 42, 43
MOST_DECIMALS = 18
DECIMALS_OF_A_QUOTIENT = 12
WITNESSES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41)
TOKEN = re.compile(rb"[^ \r\n]*")
REST_OF_LINE = re.compile(rb"[^\r\n]*")
INTEGER = re.compile(rb"(0|-?[1-9][0-9]{0,39})(?![^ \r\n])")
REAL = re.compile(rb"-?(?:0|[1-9][0-9]{0,39})(?:\.([0-9]+))?(?![^ \r\n])")


class Invalid(Exception):
    """The input breaks the spec."""


class Field:
    """All the values of one name, and where those of each enclosing round begin."""

    def __init__(self, name: str, depth: int) -> None:
        self.name = name
        self.values: list[Any] = []
        self.starts = [0] * (depth + 1)

    def now(self) -> Any:
        if len(self.values) <= self.starts[-1]:
            raise Invalid(f"`{self.name}` has no value here")
        return self.values[-1]

    def now_if_any(self) -> list[Any]:
        return self.values[-1:] if len(self.values) > self.starts[-1] else []

    def since(self, depth: int) -> list[Any]:
        return self.values[self.starts[depth] :]

    def length(self, depth: int) -> int:
        return len(self.values) - self.starts[depth]

    def at(self, depth: int, position: int) -> Any:
        if not 1 <= position <= self.length(depth):
            raise Invalid(f"`{self.name}` has no position {position}")
        return self.values[self.starts[depth] + position - 1]


def begin_round(depth: int, *fields: Field) -> None:
    for field in fields:
        field.starts[depth:] = [len(field.values)] * (len(field.starts) - depth)


class Reader:
    def __init__(self, text: bytes) -> None:
        self.text = text
        self.offset = 0
        self.is_at_first_item = True

    def has_word(self, word: bytes) -> bool:
        end = self.offset + len(word)
        return self.text.startswith(word, self.offset) and self.text[end : end + 1] in b" \t\n\r\f"

    def expect(self, character: bytes) -> None:
        if not self.text.startswith(character, self.offset):
            raise Invalid(f"expected {character.decode()!r}")
        self.offset += 1

    def separator(self) -> None:
        if not self.is_at_first_item:
            self.expect(b" ")
        self.is_at_first_item = False

    def end_line(self) -> None:
        self.expect(b"\n")
        self.is_at_first_item = True

    def word(self, word: bytes) -> None:
        self.separator()
        if not self.has_word(word):
            raise Invalid(f"expected {word.decode()!r}")
        self.offset += len(word)

    def next_token(self, field: Field, form: re.Pattern[bytes]) -> re.Match[bytes]:
        self.separator()
        found = form.match(self.text, self.offset)
        if found is None:
            raise Invalid(f"`{field.name}` must be a number with no needless sign or zero")
        self.offset = found.end()
        return found

    def integer(self, field: Field, low: int, high: int) -> None:
        value = int(self.next_token(field, INTEGER)[0])
        if not low <= value <= high:
            raise Invalid(f"`{field.name}` is {value}, outside {low}..{high}")
        field.values.append(value)

    def real(self, field: Field, low: Any, high: Any, decimals: range) -> None:
        found = self.next_token(field, REAL)
        value = Fraction(found[0].decode())
        if len(found[1] or b"") not in decimals or (value == 0 and found[0].startswith(b"-")):
            raise Invalid(f"`{field.name}` has a needless sign, or a wrong number of decimals")
        if not low <= value <= high:
            raise Invalid(f"`{field.name}` is {found[0].decode()}, outside its bounds")
        field.values.append(value)

    def string(self, field: Field, form: re.Pattern[bytes], letters: bytes, low: int, high: int) -> None:
        value = self.next_token(field, form)[0]
        if value.translate(None, letters) or not low <= len(value) <= high:
            raise Invalid(f"`{field.name}` has a wrong character, or a length outside {low}..{high}")
        field.values.append(value)

    def match(self, field: Field, form: re.Pattern[bytes], pattern: str) -> None:
        value = self.next_token(field, form)[0]
        # A byte that is not UTF-8 becomes a surrogate, which no pattern holds.
        if re.fullmatch(pattern, value.decode(errors="surrogateescape")) is None:
            raise Invalid(f"`{field.name}` does not match its pattern")
        field.values.append(value)

    def choice(self, field: Field, *options: tuple[bytes, Any]) -> None:
        self.separator()
        fitting = [option for option in options if self.has_word(option[0])]
        if not fitting:
            raise Invalid(f"`{field.name}` is none of its options")
        spelling, value = max(fitting, key=lambda option: len(option[0]))
        self.offset += len(spelling)
        field.values.append(value)

    def first_that_fits(self, fields: Sequence[Field], *alternatives: Callable[[], None]) -> None:
        start = self.offset
        lengths = [len(field.values) for field in fields]
        for alternative in alternatives:
            try:
                return alternative()
            except Invalid:
                self.offset, self.is_at_first_item = start, True
                for field, length in zip(fields, lengths):
                    del field.values[length:]
        raise Invalid("none of the alternatives fits")

    def is_at_line(self, line: bytes | None) -> bool:
        return line is not None and self.text.startswith(line + b"\n", self.offset)

    def rounds_until(self, last_line: bytes | None, fewest: int, most: float) -> Iterator[None]:
        done = 0
        while self.offset < len(self.text) and not self.is_at_line(last_line):
            start = self.offset
            yield
            done += 1
            require(self.offset > start, "a round that is not empty")
        require(fewest <= done <= most, "the number of rounds")
        if last_line is not None:
            self.word(last_line)
            self.end_line()


def require(holds: bool, condition: str) -> None:
    if not holds:
        raise Invalid(f"this does not hold: {condition}")


def option(value: Any) -> tuple[bytes, Any]:
    return (value if isinstance(value, bytes) else b"%d" % value), value


def positions(first: int, count: int) -> range:
    return range(first, first + count)


def items(value: Any) -> list[Any]:
    """The characters of a string. A lone number is a list of one."""
    return [bytes([letter]) for letter in value] if isinstance(value, bytes) else [value]


def items_of_all(values: list[Any]) -> list[Any]:
    return [item for value in values for item in items(value)]


def letter_at(text: bytes, position: int) -> bytes:
    require(1 <= position <= len(text), "a position within its string")
    return text[position - 1 : position]


def rounded_down(value: Fraction, decimals: int) -> Fraction:
    return Fraction(math.floor(value * 10**decimals), 10**decimals)


def times(first: Any, second: Any) -> Any:
    product = first * second
    return rounded_down(product, MOST_DECIMALS) if isinstance(product, Fraction) else product


def quotient(first: Any, second: Any) -> Any:
    """What is left over is never negative."""
    sign = 1 if second > 0 else -1
    if isinstance(first, int) and isinstance(second, int):
        return sign * (first // abs(second))
    return sign * rounded_down(Fraction(first) / abs(second), DECIMALS_OF_A_QUOTIENT)


def remainder(first: int, second: int) -> int:
    return first % abs(second)


def occurrences(values: list[Any], wanted: Any, counts_letters: bool) -> int:
    if counts_letters and isinstance(wanted, bytes) and len(wanted) == 1:
        return sum(value.count(wanted) for value in values if isinstance(value, bytes))
    return values.count(wanted)


def gcd(values: list[int]) -> int:
    divisor = 0
    for value in values:
        divisor = math.gcd(divisor, value)
    return divisor


def is_prime(number: int) -> bool:
    if number < 2 or any(number % witness == 0 for witness in WITNESSES):
        return number in WITNESSES
    odd, halvings = number - 1, 0
    while odd % 2 == 0:
        odd, halvings = odd // 2, halvings + 1
    return all(
        pow(witness, odd, number) == 1 or any(pow(witness, odd << step, number) == number - 1 for step in range(halvings))
        for witness in WITNESSES
    )


def are_distinct(*lists: list[Any]) -> bool:
    return len(set(zip(*lists))) == len(lists[0])


def is_sorted(values: list[Any]) -> bool:
    return values == sorted(values)


def is_increasing(values: list[Any]) -> bool:
    return is_sorted(values) and are_distinct(values)


def is_connected(vertices: int, starts: list[int], ends: list[int]) -> bool:
    leaders = {vertex: vertex for vertex in starts + ends}

    def leader(vertex: int) -> int:
        while leaders[vertex] != vertex:
            leaders[vertex] = leaders[leaders[vertex]]
            vertex = leaders[vertex]
        return vertex

    for start, end in zip(starts, ends):
        leaders[leader(start)] = leader(end)
    if len(leaders) <= 1:
        return vertices <= 1
    return len(leaders) == vertices and len({leader(vertex) for vertex in leaders}) == 1


def is_tree(vertices: int, starts: list[int], ends: list[int]) -> bool:
    return len(starts) + 1 == vertices and is_connected(vertices, starts, ends)


def are_parents(parents: list[int], root: int) -> bool:
    return is_tree(len(parents) + 1, list(positions(root + 1, len(parents))), parents)


def is_simple(starts: list[int], ends: list[int]) -> bool:
    edges = {(min(edge), max(edge)) for edge in zip(starts, ends) if edge[0] != edge[1]}
    return len(edges) == len(starts)


def is_acyclic(starts: list[int], ends: list[int]) -> bool:
    successors: dict[int, list[int]] = {vertex: [] for vertex in starts + ends}
    waiting_for = dict.fromkeys(successors, 0)
    for start, end in zip(starts, ends):
        successors[start].append(end)
        waiting_for[end] += 1
    free = [vertex for vertex, edges in waiting_for.items() if edges == 0]
    while free:
        for end in successors[free.pop()]:
            waiting_for[end] -= 1
            if waiting_for[end] == 0:
                free.append(end)
    return not any(waiting_for.values())


def main(read_input: Callable[[Reader, set[str]], None]) -> None:
    lists = [word.removeprefix("groups=") for word in sys.argv[1:] if word.startswith("groups=")]
    reader = Reader(sys.stdin.buffer.read())
    try:
        read_input(reader, set(",".join(lists).split(",")))
        require(reader.offset == len(reader.text), "the end of the input")
    except Invalid as fault:
        line = reader.text.count(b"\n", 0, max(reader.offset - 1, 0)) + 1
        print(f"line {line}: {fault}", file=sys.stderr)
        sys.exit(INVALID)
    sys.exit(VALID)
