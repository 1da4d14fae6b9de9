def load_words():
    words = []
    for line in open("words.txt"):
        words.append(line.strip().lower())
    return words


def rhymes_with(word, words):
    return sorted(w for w in words if w[-3:] == word[-3:] and w != word)
