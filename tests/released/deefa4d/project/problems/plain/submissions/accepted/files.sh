#!/bin/sh
read -r a b < project.in
echo "$((a + b)) 1.00" > project.out
