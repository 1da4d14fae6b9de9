def load_words() -> list[str]:
    with open("words.txt", encoding="utf-8") as file:
        return file.read().lower().split()


def rhymes_with(word: str, words: list[str]) -> list[str]:
    return sorted(other for other in words if other != word and other[-3:] == word[-3:])
