from rhymes import load_words, rhymes_with


def test_loads_every_word() -> None:
    assert len(load_words()) == 6


def test_words_are_in_lower_case() -> None:
    assert "light" in load_words()


def test_rhymes_are_in_order() -> None:
    assert rhymes_with("fight", ["night", "stone", "bright"]) == ["bright", "night"]


def test_a_word_is_not_its_own_rhyme() -> None:
    assert rhymes_with("orange", load_words()) == []
