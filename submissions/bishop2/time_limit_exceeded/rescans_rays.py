# Fault: follows every ray to its end from every square, O(N^3), despite stopping at B.
import sys
from collections import deque


def fewest_moves() -> int:
    words = sys.stdin.read().split()
    n, start_row, start_column, goal_row, goal_column = map(int, words[:5])
    width = n + 2
    board = "#" * width + "".join(f"#{row}#" for row in words[5:]) + "#" * width
    start, goal = start_row * width + start_column, goal_row * width + goal_column
    moves = {start: 0}
    queue = deque([start])
    while queue:
        square = queue.popleft()
        for step in (width + 1, width - 1, 1 - width, -1 - width):
            at = square + step
            while board[at] == ".":
                if at not in moves:
                    moves[at] = moves[square] + 1
                    if at == goal:
                        return moves[at]
                    queue.append(at)
                at += step
    return -1


print(fewest_moves())
