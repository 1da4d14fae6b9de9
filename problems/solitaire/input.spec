repeat until end:
    repeat 2:
        # The row and the column of each of four pieces.
        p[8]: 1..8
        require distinct(10 * p[2 * i - 1] + p[2 * i] for i in 1..4)
require len(p) > 0
