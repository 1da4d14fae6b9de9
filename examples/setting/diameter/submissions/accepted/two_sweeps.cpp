#include <algorithm>
#include <iostream>
#include <vector>

std::vector<std::vector<std::pair<int, int>>> edges;

// The greatest distance from a vertex, and a vertex that lies so far from it.
std::pair<long long, int> farthest(int vertex, int parent = 0) {
    std::pair<long long, int> best = {0, vertex};
    for (auto [next, length] : edges[vertex]) {
        if (next == parent) continue;
        auto [distance, end] = farthest(next, vertex);
        best = std::max(best, {distance + length, end});
    }
    return best;
}

int main() {
    int n;
    std::cin >> n;
    edges.resize(n + 1);
    for (int u, v, w; std::cin >> u >> v >> w;) {
        edges[u].push_back({v, w});
        edges[v].push_back({u, w});
    }
    std::cout << farthest(farthest(1).second).first << '\n';
}
