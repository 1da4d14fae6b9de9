#!/bin/sh
read -r _
echo 0
