"""Print the sum of the numbers. So far this prints only the first."""

count = int(input())
numbers = [int(word) for word in input().split()]
print(numbers[0])
