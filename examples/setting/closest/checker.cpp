// checker INPUT OUTPUT ANSWER exits as testlib's checkers do, and says why on standard error.
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <string>
#include <vector>

enum Verdict { ACCEPTED = 0, WRONG = 1, JURY_IS_WRONG = 3 };

[[noreturn]] void quit(Verdict verdict, const std::string &message) {
    std::cerr << message << '\n';
    std::exit(verdict);
}

// The output and the answer are read by the same function, so that the answer is checked too.
int difference_of_pair(std::istream &from, const std::vector<int> &a, Verdict if_bad, const std::string &where) {
    int i = 0, j = 0, n = a.size();
    from >> i >> j;
    if (!from || i < 1 || i > n || j < 1 || j > n || i == j) quit(if_bad, where + "expected two different positions");
    return std::abs(a[i - 1] - a[j - 1]);
}

int main(int, char **argv) {
    std::ifstream input(argv[1]), output(argv[2]), answer(argv[3]);
    int cases;
    input >> cases;
    for (int number = 1; number <= cases; number++) {
        int n;
        input >> n;
        std::vector<int> a(n);
        for (int &value : a) input >> value;

        std::string where = "case " + std::to_string(number) + ": ";
        int least = difference_of_pair(answer, a, JURY_IS_WRONG, where);
        int found = difference_of_pair(output, a, WRONG, where);
        std::string both = "the pair differs by " + std::to_string(found) + ", the answer's by " + std::to_string(least);
        if (found != least) quit(found < least ? JURY_IS_WRONG : WRONG, where + both);
    }
    if (std::string more; output >> more) quit(WRONG, "the output goes on after the last case");
    quit(ACCEPTED, "ok");
}
