n: 2..1500
ax: 1..n, ay: 1..n
bx: 1..n, by: 1..n
require ax != bx or ay != by
repeat n:
    row: [.#]{n}
require row[ax][ay] == "." and row[bx][by] == "."
