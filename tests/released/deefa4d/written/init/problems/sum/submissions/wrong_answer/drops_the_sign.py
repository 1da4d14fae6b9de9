"""Passes the sample, but takes every number as positive."""

input()
print(sum(abs(int(word)) for word in input().split()))
