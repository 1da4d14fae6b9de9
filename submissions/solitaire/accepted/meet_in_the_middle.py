# Lists all that four moves reach from each end, and looks for a position in both.
import sys

# Sorted squares, each 16 * row + column, so that leaving the board never wraps round.
Position = tuple[int, ...]

BOARD = {16 * row + column for row in range(1, 9) for column in range(1, 9)}


def within(start: Position, moves: int) -> set[Position]:
    seen = {start}
    layer = {start}
    for _ in range(moves):
        reached: set[Position] = set()
        for position in layer:
            for piece, square in enumerate(position):
                others = position[:piece] + position[piece + 1 :]
                for step in (1, -1, 16, -16):
                    to = square + 2 * step if square + step in others else square + step
                    if to in BOARD and to not in others:
                        reached.add(tuple(sorted((*others, to))))
        layer = reached - seen
        seen |= layer
    return seen


def parse(line: str) -> Position:
    numbers = [int(word) for word in line.split()]
    return tuple(sorted(16 * r + c for r, c in zip(numbers[::2], numbers[1::2])))


for first_line in sys.stdin:
    start, goal = parse(first_line), parse(next(sys.stdin))
    print("NO" if within(start, 4).isdisjoint(within(goal, 4)) else "YES")
