n: 2..30000
repeat n - 1:
    u: 1..n, v: 1..n, w: 1..1e9
require tree(n, u, v)
group small: n <= 200
group path: v == u + 1
