def load_words():
    with open("words.txt") as file:
        return [line.strip().lower() for line in file]


def rhymes_with(word, words):
    found = [other for other in words if other.endswith(word[-3:]) and other != word]
    return sorted(found)
