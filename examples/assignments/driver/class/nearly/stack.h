template <class T>
class Stack {
    struct Node {
        T value;
        Node *next;
    };
    Node *head = nullptr;

public:
    bool empty() { return head == nullptr; }
    void push(T value) { head = new Node{value, head}; }
    T pop() {
        Node *old = head;
        T value = old->value;
        head = old->next;
        delete old;
        return value;
    }
};
