for _ in range(int(input())):
    n = int(input())
    a = [0, *map(int, input().split())]
    pairs = ((i, j) for i in range(1, n) for j in range(i + 1, n + 1))
    print(*min(pairs, key=lambda pair: abs(a[pair[0]] - a[pair[1]])))
