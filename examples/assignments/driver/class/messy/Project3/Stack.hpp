#pragma once

template <class T>
class Stack {
public:
    ~Stack();
    bool empty() const { return head == nullptr; }
    void push(T value);
    T pop();

private:
    struct Node {
        T value;
        Node *next;
    };
    Node *head = nullptr;
};

#include "Stack.cpp"
