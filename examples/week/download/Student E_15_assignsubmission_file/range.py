first, *rest = map(int, input().split())
low = high = first
for number in rest:
    low, high = min(low, number), max(high, number)
print(low, high)
