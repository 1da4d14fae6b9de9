// Fault: a depth-limited DFS that accepts only walks of exactly eight moves.
#include <stdio.h>

typedef unsigned long long Position;  // bit 8 * row + column is set under each piece

#define SLOTS 65521

static const int DOWN[4] = {1, -1, 0, 0}, RIGHT[4] = {0, 0, 1, -1};
static Position goal;

// Searches that have failed, because many orders of the same moves lead to one position.
static struct {
    Position position, goal;
    int moves_left;
} failed[SLOTS];

static int is_free(Position position, int row, int column) {
    return row >= 0 && row < 8 && column >= 0 && column < 8 &&
           !(position >> (8 * row + column) & 1);
}

static int search(Position position, int moves_left) {
    if (moves_left == 0) return position == goal;
    if (__builtin_popcountll(position & ~goal) > moves_left) return 0;
    int slot = position % SLOTS;
    if (failed[slot].position == position && failed[slot].goal == goal &&
        failed[slot].moves_left == moves_left)
        return 0;
    for (Position rest = position; rest; rest &= rest - 1) {
        int from = __builtin_ctzll(rest);
        for (int way = 0; way < 4; way++) {
            int row = from / 8 + DOWN[way], column = from % 8 + RIGHT[way];
            if (!is_free(position, row, column)) row += DOWN[way], column += RIGHT[way];
            if (!is_free(position, row, column)) continue;
            if (search(position ^ 1ULL << from ^ 1ULL << (8 * row + column), moves_left - 1))
                return 1;
        }
    }
    failed[slot].position = position, failed[slot].goal = goal,
    failed[slot].moves_left = moves_left;
    return 0;
}

static Position read_position(void) {
    Position position = 0;
    int row, column;
    for (int piece = 0; piece < 4 && scanf("%d %d", &row, &column) == 2; piece++)
        position |= 1ULL << (8 * (row - 1) + column - 1);
    return position;
}

int main(void) {
    for (Position start; (start = read_position());) {
        goal = read_position();
        puts(search(start, 8) ? "YES" : "NO");
    }
}
