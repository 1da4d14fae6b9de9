// trees N SHAPE SEED prints a tree of N vertices. SHAPE is random, deep or path.
#include <algorithm>
#include <iostream>
#include <random>
#include <string>

int main(int, char **argv) {
    int n = std::stoi(argv[1]);
    std::string shape = argv[2];
    // The distributions of <random> differ between compilers, but the engine does not.
    std::mt19937_64 random(std::stoull(argv[3]));
    int reach = shape == "path" ? 1 : shape == "deep" ? 5 : n;

    std::cout << n << '\n';
    for (int vertex = 2; vertex <= n; vertex++) {
        int parent = vertex - 1 - random() % std::min(reach, vertex - 1);
        std::cout << parent << ' ' << vertex << ' ' << 1 + random() % 1000000000 << '\n';
    }
}
