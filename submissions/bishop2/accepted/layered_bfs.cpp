// Layered 0-1 BFS over (square, direction): going straight is free, turning costs a move.
#include <climits>
#include <cstdio>
#include <deque>
#include <vector>

const int DOWN[4] = {1, 1, -1, -1}, RIGHT[4] = {1, -1, 1, -1};
char board[1500][1501];

struct State {
    int row, column, direction, moves;
};

int main() {
    int n, start_row, start_column, goal_row, goal_column;
    if (scanf("%d %d %d %d %d", &n, &start_row, &start_column, &goal_row, &goal_column) != 5)
        return 1;
    for (int row = 0; row < n; row++)
        if (scanf("%1500s", board[row]) != 1) return 1;

    std::vector<int> best(n * n * 4, INT_MAX);
    std::deque<State> queue;
    for (int direction = 0; direction < 4; direction++)
        queue.push_back({start_row - 1, start_column - 1, direction, 1});
    while (!queue.empty()) {
        State at = queue.front();
        queue.pop_front();
        if (at.moves > best[(at.row * n + at.column) * 4 + at.direction]) continue;
        if (at.row == goal_row - 1 && at.column == goal_column - 1) {
            printf("%d\n", at.moves);
            return 0;
        }
        for (int direction = 0; direction < 4; direction++) {
            int row = at.row + DOWN[direction], column = at.column + RIGHT[direction];
            if (row < 0 || row >= n || column < 0 || column >= n || board[row][column] == '#')
                continue;
            bool turns = direction != at.direction;
            State next = {row, column, direction, at.moves + turns};
            int& known = best[(row * n + column) * 4 + direction];
            if (next.moves >= known) continue;
            known = next.moves;
            if (turns)
                queue.push_back(next);
            else
                queue.push_front(next);
        }
    }
    puts("-1");
}
