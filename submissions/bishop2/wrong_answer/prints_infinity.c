// Fault: prints its "infinity" when B has A's colour but cannot be reached.
#include <stdio.h>

#define UNREACHED 1000000000

// Indexed from 1, so the border is neither '.' nor out of bounds.
static char board[1502][1502];
static int moves[1502][1502];
static short queue[1500 * 1500][2];

int main(void) {
    int n, start_row, start_column, goal_row, goal_column;
    if (scanf("%d %d %d %d %d", &n, &start_row, &start_column, &goal_row, &goal_column) != 5)
        return 1;
    for (int row = 1; row <= n; row++) {
        if (scanf("%1500s", &board[row][1]) != 1) return 1;
        for (int column = 1; column <= n; column++) moves[row][column] = UNREACHED;
    }
    moves[start_row][start_column] = 0;
    queue[0][0] = start_row, queue[0][1] = start_column;
    for (int head = 0, queued = 1; head < queued; head++) {
        int row = queue[head][0], column = queue[head][1], next = moves[row][column] + 1;
        for (int way = 0; way < 4; way++) {
            int down = way & 1 ? 1 : -1, right = way & 2 ? 1 : -1;
            int r = row + down, c = column + right;
            for (; board[r][c] == '.' && moves[r][c] >= next; r += down, c += right) {
                if (moves[r][c] != UNREACHED) continue;
                moves[r][c] = next;
                queue[queued][0] = r, queue[queued++][1] = c;
            }
        }
    }
    int same_colour = (start_row + start_column + goal_row + goal_column) % 2 == 0;
    printf("%d\n", same_colour ? moves[goal_row][goal_column] : -1);
}
