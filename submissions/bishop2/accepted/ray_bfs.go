// BFS over squares; a ray stops at a square reached in fewer moves, which carries it on.
package main

import (
	"bufio"
	"fmt"
	"os"
)

type square struct{ row, column int }

func main() {
	in := bufio.NewReader(os.Stdin)
	var n int
	var start, goal square
	fmt.Fscanln(in, &n)
	fmt.Fscanln(in, &start.row, &start.column)
	fmt.Fscanln(in, &goal.row, &goal.column)
	board := make([]string, n+1)
	// The moves to a square plus one, so that zero means not reached.
	level := make([][]int32, n+1)
	for row := 1; row <= n; row++ {
		board[row], _ = in.ReadString('\n')
		level[row] = make([]int32, n+1)
	}

	level[start.row][start.column] = 1
	for queue := []square{start}; len(queue) > 0; queue = queue[1:] {
		from := queue[0]
		next := level[from.row][from.column] + 1
		for _, way := range [4]square{{1, 1}, {1, -1}, {-1, 1}, {-1, -1}} {
			r, c := from.row+way.row, from.column+way.column
			for ; r >= 1 && r <= n && c >= 1 && c <= n && board[r][c-1] == '.'; r, c = r+way.row, c+way.column {
				if level[r][c] == 0 {
					level[r][c] = next
					queue = append(queue, square{r, c})
				} else if level[r][c] < next {
					break
				}
			}
		}
	}
	fmt.Println(level[goal.row][goal.column] - 1)
}
