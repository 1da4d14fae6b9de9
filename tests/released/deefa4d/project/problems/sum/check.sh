#!/bin/sh
read -r output < "$2"
read -r answer < "$3"
[ "$output" = "$answer" ] && exit 0
if [ "$output" = "-$answer" ]; then
    echo "points 0.5 the sign is wrong" >&2
    exit 7
fi
echo "wrong answer not the sum" >&2
exit 1
