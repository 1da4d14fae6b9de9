#!/bin/sh
echo 1.4
echo 2
