#include <iostream>
#include "Stack.hpp"

int main() {
    Stack<int> stack;
    stack.push(4);
    std::cout << "it works: " << stack.pop() << "\n";
}
