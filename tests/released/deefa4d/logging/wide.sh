#!/bin/sh
echo wide "$@" | tee -a 'LOG_FILE'
