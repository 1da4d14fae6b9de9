"""Slow and plainly right: tries every run."""

count = int(input())
numbers = list(map(int, input().split()))
print(max(sum(numbers[a:b]) for a in range(count) for b in range(a + 1, count + 1)))
