import sys

low, high = 1, int(input())
reply = "higher"
while reply in ("higher", "lower"):
    guess = low + (high - low) // 2
    print(guess, flush=True)
    reply = sys.stdin.readline().strip()
    if reply == "higher":
        low = guess + 1
    else:
        high = guess - 1
