# Fault: counts the squares travelled, not the moves.
import sys
from collections import deque


def main() -> None:
    words = sys.stdin.read().split()
    n, start_row, start_column, goal_row, goal_column = map(int, words[:5])
    steps = {(start_row, start_column): 0}
    queue = deque(steps)
    while queue:
        row, column = queue.popleft()
        for r in (row - 1, row + 1):
            for c in (column - 1, column + 1):
                free = 1 <= r <= n and 1 <= c <= n and words[4 + r][c - 1] == "."
                if free and (r, c) not in steps:
                    steps[r, c] = steps[row, column] + 1
                    queue.append((r, c))
    print(steps.get((goal_row, goal_column), -1))


main()
