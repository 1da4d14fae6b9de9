#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the autograder's image.
set -euo pipefail
root=${AUTOGRADER_ROOT:-/autograder}

# Nothing is downloaded. The zip holds the x86-64 Linux build that `judge init course` puts at bin/judge.
judge=$root/source/bin/judge
if [ ! -f "$judge" ]; then
  echo "The autograder's zip has no bin/judge. Add a Linux build of judge, and upload it again." >&2
  exit 1
fi
chmod +x "$judge"

# The languages that students may use, each as COMMAND:PACKAGE. For Java add javac:default-jdk-headless.
missing=()
for tool in python3:python3 gcc:gcc g++:g++; do
  command -v "${tool%%:*}" >/dev/null || missing+=("${tool#*:}")
done
if [ ${#missing[@]} -gt 0 ]; then
  apt-get update
  apt-get install -y --no-install-recommends "${missing[@]}"
fi

"$judge" --version
