// Fault: the depth is off by one, so nine moves are allowed.
#include <algorithm>
#include <array>
#include <cstdio>
#include <set>
#include <vector>

using Pieces = std::array<int, 4>;  // each is 8 * row + column
const int DOWN[4] = {1, -1, 0, 0}, RIGHT[4] = {0, 0, 1, -1};

int pack(Pieces pieces) {
    std::sort(pieces.begin(), pieces.end());
    return pieces[0] << 18 | pieces[1] << 12 | pieces[2] << 6 | pieces[3];
}

bool is_free(const Pieces& pieces, int row, int column) {
    if (row < 0 || row > 7 || column < 0 || column > 7) return false;
    return std::find(pieces.begin(), pieces.end(), row * 8 + column) == pieces.end();
}

// Fills `seen` with all that is near `start`, and stops early on meeting `other`.
bool meets(const Pieces& start, std::set<int>& seen, const std::set<int>& other) {
    seen.insert(pack(start));
    std::vector<Pieces> layer = {start};
    for (int depth = 0; depth < (other.empty() ? 4 : 5); depth++) {
        std::vector<Pieces> next_layer;
        for (const Pieces& pieces : layer)
            for (int piece = 0; piece < 4; piece++)
                for (int way = 0; way < 4; way++) {
                    int row = pieces[piece] / 8 + DOWN[way],
                        column = pieces[piece] % 8 + RIGHT[way];
                    if (!is_free(pieces, row, column)) row += DOWN[way], column += RIGHT[way];
                    if (!is_free(pieces, row, column)) continue;
                    Pieces next = pieces;
                    next[piece] = row * 8 + column;
                    int key = pack(next);
                    if (!seen.insert(key).second) continue;
                    if (other.count(key)) return true;
                    next_layer.push_back(next);
                }
        layer.swap(next_layer);
    }
    return false;
}

bool read(Pieces& pieces) {
    for (int& piece : pieces) {
        int row, column;
        if (scanf("%d %d", &row, &column) != 2) return false;
        piece = (row - 1) * 8 + column - 1;
    }
    return true;
}

int main() {
    Pieces start, goal;
    while (read(start) && read(goal)) {
        std::set<int> forward, backward;
        meets(start, forward, backward);
        puts(meets(goal, backward, forward) ? "YES" : "NO");
    }
}
