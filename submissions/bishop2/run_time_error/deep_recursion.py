# Fault: recurses once per move, and a long path passes Python's recursion limit.
import sys

Square = tuple[int, int]

words = sys.stdin.read().split()
n, start_row, start_column, goal_row, goal_column = map(int, words[:5])
reached = {(start_row, start_column)}


def search(layer: set[Square], moves: int) -> int:
    if (goal_row, goal_column) in layer:
        return moves
    following: set[Square] = set()
    for row, column in layer:
        for down, right in ((1, 1), (1, -1), (-1, 1), (-1, -1)):
            r, c = row + down, column + right
            while 1 <= r <= n and 1 <= c <= n and words[4 + r][c - 1] == ".":
                if (r, c) in reached:
                    break
                following.add((r, c))
                r, c = r + down, c + right
    reached.update(following)
    return search(following, moves + 1) if following else -1


print(search(set(reached), 0))
