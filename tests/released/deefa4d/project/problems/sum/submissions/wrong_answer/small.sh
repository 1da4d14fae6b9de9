#!/bin/sh
read -r a b
echo $((a % 10 + b))
