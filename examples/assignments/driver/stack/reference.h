#pragma once

template <class T>
class Stack {
public:
    ~Stack() {
        while (!empty()) pop();
    }

    bool empty() const { return first == nullptr; }

    void push(const T &value) { first = new Node{value, first}; }

    T pop() {
        Node *old = first;
        T value = old->value;
        first = old->next;
        delete old;
        return value;
    }

private:
    struct Node {
        T value;
        Node *next;
    };
    Node *first = nullptr;
};
