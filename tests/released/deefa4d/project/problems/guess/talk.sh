#!/bin/sh
read -r secret < "$1"
echo "$secret"
read -r guess
[ "$guess" = "$secret" ] && exit 42
exit 43
