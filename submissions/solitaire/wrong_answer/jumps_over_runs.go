// Fault: a jump passes over a whole run of pieces, not exactly one.
package main

import (
	"bufio"
	"fmt"
	"os"
)

// Sorted squares, each 16*row + column from 0, so any square off the board has a bit of 0x88 set.
type position [4]int

func (p position) holds(square int) bool {
	return p[0] == square || p[1] == square || p[2] == square || p[3] == square
}

func (p position) sorted() position {
	for i := 1; i < 4; i++ {
		for j := i; j > 0 && p[j] < p[j-1]; j-- {
			p[j], p[j-1] = p[j-1], p[j]
		}
	}
	return p
}

func withinFourMoves(start position) map[position]bool {
	seen := map[position]bool{start: true}
	layer := []position{start}
	for depth := 0; depth < 4; depth++ {
		var reached []position
		for _, p := range layer {
			for piece := range p {
				for _, step := range [4]int{1, -1, 16, -16} {
					next := p
					next[piece] += step
					for p.holds(next[piece]) {
						next[piece] += step
					}
					if sorted := next.sorted(); next[piece]&0x88 == 0 && !seen[sorted] {
						seen[sorted] = true
						reached = append(reached, sorted)
					}
				}
			}
		}
		layer = reached
	}
	return seen
}

func main() {
	in := bufio.NewReader(os.Stdin)
	for {
		var ends [2]position
		for index := 0; index < 8; index++ {
			var row, column int
			if _, err := fmt.Fscan(in, &row, &column); err != nil {
				return
			}
			ends[index/4][index%4] = 16*(row-1) + column - 1
		}
		answer, nearGoal := "NO", withinFourMoves(ends[1].sorted())
		for p := range withinFourMoves(ends[0].sorted()) {
			if nearGoal[p] {
				answer = "YES"
			}
		}
		fmt.Println(answer)
	}
}
