"""Prints a random input for a seed and a size."""

import random
import sys

random.seed(int(sys.argv[1]))
count = 3 + int(sys.argv[2])
print(count)
print(*(random.randint(-99, 30) for _ in range(count)))
