#!/bin/sh
echo 3 1.005
