a, b = map(int, input().split())
print(b if a < b else a)
