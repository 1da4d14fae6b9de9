#!/usr/bin/env bash
# Builds judge for this machine into target/dist: a binary, which on Linux is static, and a wheel
# that holds it. It needs Rust, a C compiler, and Python 3 with venv.
set -euo pipefail
cd "$(dirname "$0")/.."

host=$(rustc --print host-tuple)
target_folder=${CARGO_TARGET_DIR:-target}
dist=$target_folder/dist
maturin_venv=$target_folder/maturin
options=(--release --locked --target "$host" --out "$dist")
if [[ $host == *-linux-* ]]; then
    # With --target, this flag leaves the build scripts and the macros alone.
    export RUSTFLAGS="${RUSTFLAGS:-} -C target-feature=+crt-static"
    # It loads no library, so it suits old distributions too.
    options+=(--compatibility manylinux2014)
fi

python3 -m venv "$maturin_venv"
"$maturin_venv/bin/pip" install -q --disable-pip-version-check 'maturin>=1.9,<2'
rm -rf "$dist"
"$maturin_venv/bin/maturin" build "${options[@]}"
cp "$target_folder/$host/release/judge" "$dist/judge-$host"
ls "$dist"/*
