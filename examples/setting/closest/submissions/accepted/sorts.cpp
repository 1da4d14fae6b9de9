#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <vector>

int main() {
    int cases;
    std::cin >> cases;
    for (int n; std::cin >> n;) {
        // Each value with its position.
        std::vector<std::pair<int, int>> a(n);
        for (int i = 0; i < n; i++) {
            std::cin >> a[i].first;
            a[i].second = i + 1;
        }
        auto gap = [&](int i, int j) { return std::abs(a[i].first - a[j].first); };
        std::sort(a.begin(), a.end());
        int first = 0, second = 1;
        for (int i = 1; i + 1 < n; i++)
            if (gap(i, i + 1) < gap(first, second)) first = i, second = i + 1;
        std::cout << a[first].second << ' ' << a[second].second << '\n';
    }
}
