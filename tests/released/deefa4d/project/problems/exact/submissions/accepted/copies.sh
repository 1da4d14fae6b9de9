#!/bin/sh
cat own.in > own.out
