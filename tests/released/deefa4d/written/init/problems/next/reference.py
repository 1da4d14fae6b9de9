"""A right solution. It gives the answer of every test that has none stored."""

input()
print(sum(map(int, input().split())))
