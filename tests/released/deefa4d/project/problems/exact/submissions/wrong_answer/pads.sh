#!/bin/sh
echo "$(cat) "
