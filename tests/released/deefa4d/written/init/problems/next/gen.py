"""Called as `gen SEED SIZE`. Prints one input, always the same for the same arguments."""

import random
import sys

seed, size = int(sys.argv[1]), int(sys.argv[2])
source = random.Random(seed)
# Short lists get small numbers, so that a counterexample is easy to read.
largest = min(10**9, 3 * size**2)
# Only random() is promised to give the same numbers in every version of Python.
values = [int(source.random() * (2 * largest + 1)) - largest for _ in range(size)]
print(size)
print(*values)
