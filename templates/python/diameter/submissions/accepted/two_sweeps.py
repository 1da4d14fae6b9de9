import sys

n = int(sys.stdin.readline())
edges: list[list[tuple[int, int]]] = [[] for _ in range(n + 1)]
for line in sys.stdin:
    u, v, w = map(int, line.split())
    edges[u].append((v, w))
    edges[v].append((u, w))


def farthest(start: int) -> tuple[int, int]:
    """The greatest distance from a vertex, and a vertex that lies so far from it."""
    reached = [(0, start, 0)]
    for distance, vertex, parent in reached:
        reached.extend((distance + length, other, vertex) for other, length in edges[vertex] if other != parent)
    return max(reached)[:2]


print(farthest(farthest(1)[1])[0])
