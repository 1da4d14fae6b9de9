#!/usr/bin/env bash
# Makes the README's picture of a class's report. It needs Chromium, and `judge` on the PATH.
set -euo pipefail
docs=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cp -R "$docs/../examples/week" "$scratch"
cd "$scratch/week"
# The example has one wrong answer on purpose, which week.md corrects too.
echo '-3 12' > problems/range/tests/secret/mixed.ans
XDG_CACHE_HOME=$scratch judge grade lab1 download --roster worksheet.csv --html "$scratch/report.html"

flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --hide-scrollbars --user-data-dir="$scratch/profile")
# Chromium does not start as root otherwise.
[ "$(id -u)" != 0 ] || flags+=(--no-sandbox)
chromium "${flags[@]}" --window-size=1100,830 --screenshot="$docs/class-report.png" "file://$scratch/report.html"
