"""The largest sum of a non-empty run of numbers. It has a fault that the two tests miss."""

input()
best = run = 0
for number in map(int, input().split()):
    run = max(run + number, number)
    best = max(best, run)
print(best)
