for _ in range(int(input())):
    n = int(input())
    a = [0, *map(int, input().split())]
    pairs = ((i, i + 1) for i in range(1, n))
    print(*min(pairs, key=lambda pair: abs(a[pair[0]] - a[pair[1]])))
