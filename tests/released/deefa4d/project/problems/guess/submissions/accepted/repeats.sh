#!/bin/sh
read -r secret
echo "$secret"
