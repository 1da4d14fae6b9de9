// This is right only if the tree is a path.
#include <iostream>

int main() {
    int n;
    std::cin >> n;
    long long total = 0;
    for (int u, v, w; std::cin >> u >> v >> w;) total += w;
    std::cout << total << '\n';
}
