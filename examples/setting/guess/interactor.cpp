// interactor INPUT LOG ANSWER talks with the submission on standard input and output. It exits as
// testlib's interactors do, and says why on standard error.
#include <fstream>
#include <iostream>

const int ACCEPTED = 0, WRONG = 1;
const int MOST_GUESSES = 30;

int main(int, char **argv) {
    int n, secret;
    std::ifstream(argv[1]) >> n >> secret;
    std::cout << n << std::endl;

    for (int count = 1; count <= MOST_GUESSES; count++) {
        int guess;
        if (!(std::cin >> guess) || guess < 1 || guess > n) {
            std::cerr << "guess " << count << " is missing, or is not a number from 1 to " << n << '\n';
            return WRONG;
        }
        std::cout << (secret > guess ? "higher" : secret < guess ? "lower" : "correct") << std::endl;
        if (guess == secret) {
            std::cerr << "found with guess " << count << '\n';
            return ACCEPTED;
        }
    }
    std::cerr << "not found in " << MOST_GUESSES << " guesses\n";
    return WRONG;
}
