"""trees N SHAPE SEED prints a tree of N vertices. SHAPE is random, deep or path."""

import random
import sys

n = int(sys.argv[1])
reach = {"path": 1, "deep": 5, "random": n}[sys.argv[2]]
random.seed(int(sys.argv[3]))

print(n)
for vertex in range(2, n + 1):
    parent = random.randint(max(1, vertex - reach), vertex - 1)
    print(parent, vertex, random.randint(1, 10**9))
