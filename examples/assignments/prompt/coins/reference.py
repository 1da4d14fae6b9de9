cents = int(input())
while cents < 0:
    cents = int(input())

count = 0
for coin in (25, 10, 5, 1):
    count += cents // coin
    cents %= coin
print(count)
