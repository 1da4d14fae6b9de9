#!/bin/sh
echo narrow "$@" | tee -a 'LOG_FILE'
