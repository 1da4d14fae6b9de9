// Reads commands, and tries the student's stack with them.
#include <cstdio>

#include "stack.h"

int main() {
    Stack<int> stack;
    char command;
    int value;
    while (std::scanf(" %c", &command) == 1) {
        if (command == '+' && std::scanf("%d", &value) == 1) {
            stack.push(value);
        } else if (stack.empty()) {
            std::puts("empty");
        } else {
            std::printf("%d\n", stack.pop());
        }
    }
}
