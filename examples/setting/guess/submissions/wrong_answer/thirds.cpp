#include <iostream>
#include <string>

int main() {
    int low = 1, high;
    std::cin >> high;
    for (std::string reply; std::cin && reply != "correct";) {
        int guess = low + (high - low) / 3;
        std::cout << guess << std::endl;
        std::cin >> reply;
        if (reply == "higher") low = guess + 1;
        if (reply == "lower") high = guess - 1;
    }
}
