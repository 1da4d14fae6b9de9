from ps5_Rhymes import load_words, rhymes_with

print(rhymes_with(input("Word? "), load_words()))
