#!/bin/sh
echo usual "$@" | tee -a 'LOG_FILE'
