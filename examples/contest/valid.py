"""Exits with 0 if the input keeps to the statement."""

count = int(input())
numbers = list(map(int, input().split()))
assert 1 <= count == len(numbers)
assert all(abs(number) < 100 for number in numbers)
