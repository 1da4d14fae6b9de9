#ifndef STACK_H
#define STACK_H

template <typename T>
class Stack {
    struct Link {
        T item;
        Link *below;
    };
    Link *top = nullptr;

public:
    ~Stack() {
        while (top) pop();
    }
    bool empty() const { return !top; }
    void push(T item) { top = new Link{item, top}; }
    T pop() {
        Link link = *top;
        delete top;
        top = link.below;
        return link.item;
    }
};

#endif
