for _ in range(int(input())):
    n = int(input())
    a = [0, *map(int, input().split())]
    order = sorted(range(1, n + 1), key=a.__getitem__)
    pairs = ((order[i], order[i + 1]) for i in range(n - 1))
    print(*min(pairs, key=lambda pair: abs(a[pair[0]] - a[pair[1]])))
