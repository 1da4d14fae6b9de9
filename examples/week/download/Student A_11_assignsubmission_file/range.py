numbers = [int(word) for word in input().split()]
print(min(numbers), max(numbers))
