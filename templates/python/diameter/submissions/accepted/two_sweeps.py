import sys

n = int(sys.stdin.readline())
edges: list[list[tuple[int, int]]] = [[] for _ in range(n + 1)]
for line in sys.stdin:
    u, v, w = map(int, line.split())
    edges[u].append((v, w))
    edges[v].append((u, w))


def farthest(start: int) -> tuple[int, int]:
    """The greatest distance from a vertex, and a vertex that lies so far from it."""
    distances = [-1] * (n + 1)
    distances[start] = 0
    reached = [start]
    for vertex in reached:
        for other, length in edges[vertex]:
            if distances[other] < 0:
                distances[other] = distances[vertex] + length
                reached.append(other)
    greatest = max(distances)
    return greatest, distances.index(greatest)


print(farthest(farthest(1)[1])[0])
