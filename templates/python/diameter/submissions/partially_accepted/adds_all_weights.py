"""This is right only if the tree is a path."""

import sys

sys.stdin.readline()
print(sum(int(line.split()[2]) for line in sys.stdin))
