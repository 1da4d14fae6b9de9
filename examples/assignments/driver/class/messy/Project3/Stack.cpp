template <class T>
Stack<T>::~Stack() {
    while (head) pop();
}

template <class T>
void Stack<T>::push(T value) {
    head = new Node{value, head};
}

template <class T>
T Stack<T>::pop() {
    Node old = *head;
    delete head;
    head = old.next;
    return old.value;
}
