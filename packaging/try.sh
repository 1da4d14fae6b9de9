#!/usr/bin/env bash
# Tries what build.sh has made, outside the checkout: the binary, and the wheel once pip has
# installed it. Each judges the bundled submissions of both problems.
set -euo pipefail
cd "$(dirname "$0")/.."
dist=$(cd "${CARGO_TARGET_DIR:-target}/dist" && pwd)

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
python3 -m venv venv
venv/bin/pip install -q --disable-pip-version-check --no-index "$dist"/*.whl

export XDG_CACHE_HOME=$scratch/cache
for judge in "$dist/judge-$(rustc --print host-tuple)" venv/bin/judge; do
    "$judge" run
done
