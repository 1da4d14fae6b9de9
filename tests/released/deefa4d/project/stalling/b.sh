#!/bin/sh
read -r a b
[ "$a" = 1 ] || sleep 60
echo $((a + b))
