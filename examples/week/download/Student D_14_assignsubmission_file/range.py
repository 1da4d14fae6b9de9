smallest = 0
largest = 0
for number in map(int, input().split()):
    if number < smallest:
        smallest = number
    if number > largest:
        largest = number
print(smallest, largest)
