#!/bin/sh
echo 1.6 2
