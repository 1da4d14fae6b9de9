low = high = 0
for word in input().split():
    low = min(low, int(word))
    high = max(high, int(word))
print(low, high)
