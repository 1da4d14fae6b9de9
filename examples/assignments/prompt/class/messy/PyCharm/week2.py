def count_coins(cents):
    count = 0
    for coin in (25, 10, 5, 1):
        taken, cents = divmod(cents, coin)
        count += taken
    return count


if __name__ == "__main__":
    cents = -1
    while cents < 0:
        cents = int(input("cents>"))
    print(count_coins(cents))
