#!/bin/sh
echo 3
echo 1.00
