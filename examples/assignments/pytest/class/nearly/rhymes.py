def load_words():
    return open("words.txt").read().lower().split()


def rhymes_with(word, words):
    return sorted(other for other in words if other.endswith(word[-3:]))
