#!/usr/bin/env bash
# Writes `written/` with the binary given, which must be a build of commit deefa4d.
set -euo pipefail
judge=$(realpath "$1")
here=$(dirname "$(realpath "$0")")
written=$here/written
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export XDG_CACHE_HOME=$work/cache LC_ALL=C
rm -rf "$written"
mkdir -p "$written"/{help,json,class,init}
cp -r "$here"/{project,max,plus} "$work"

# Exit status 1 only says that a submission was rejected.
judge() { "$judge" "$@" || [ $? = 1 ]; }

record_help() {
    for command in run list show solve gen check stress harden doctor schema completions man grade report \
        init "init course" "init problem"; do
        # shellcheck disable=SC2086
        judge $command --help > "$written/help/${command/ /-}.txt"
    done
}

record_json() {
    cd "$work/project"
    judge run --all --json "$written/json/run.json"
    judge check sum --json "$written/json/check.json"
    judge list --json "$written/json/list.json"
    judge show sum --json "$written/json/show.json"
    judge solve sum problems/sum/tests/two.in --json "$written/json/solve.json"
    judge gen sum --out made --json "$written/json/gen.json"
    judge stress sum problems/sum/submissions/wrong_answer/small.sh --count 100 --budget 5m --out found \
        --json "$written/json/stress.json"
    PATH='' judge doctor --json "$written/json/doctor.json"
    cd "$work"
    judge harden max --budget 3s --json "$written/json/harden-max.json"
    judge harden plus --budget 5m --out new --json "$written/json/harden-plus.json"
    for command in run check; do
        judge report "$written/json/$command.json" --csv "$written/json/$command.csv"
    done
}

record_class() {
    cd "$work/project"
    judge grade week1 class --json "$written/json/grade.json"
    cp "$XDG_CACHE_HOME"/judge/journals/*.jsonl "$written/class/journal.jsonl"
    for shard in 1 2 3; do
        judge grade week1 class --shard $shard/3 --json "$written/class/shard-$shard.json"
    done
    judge report "$written"/class/shard-?.json --csv "$written/class/merged.csv"
    for count in 2 3 7; do
        for shard in $(seq $count); do
            echo "\$ judge grade exact alone --roster roster.csv --shard $shard/$count"
            judge grade exact alone --roster roster.csv --shard "$shard/$count" --csv - | tail -n +2 | cut -d, -f1
        done
    done > "$written/class/members.txt"
}

# The first student is done and the second is asleep on a test when the signal comes.
record_interruption() {
    cd "$work/project"
    timeout --foreground -s INT 3 "$judge" grade sum stalling -j 1 --time-limit 60s \
        --json "$written/class/unfinished.json" || true
    "$judge" report "$written/class/unfinished.json" --csv "$written/class/unfinished.csv" \
        --markdown "$written/class/unfinished.md" || echo "the unfinished report exits with $?"
}

record_init() {
    cd "$written/init"
    judge init course
    judge init problem next
    judge run --json "$written/json/init-run.json"
    judge grade week1 class --json "$written/json/init-grade.json"
}

# Runs `judge gen`, and prints the hashes of the inputs that it wrote.
hash_fresh() {
    rm -rf out
    echo "\$ judge gen $* --out out"
    judge gen "$@" --out out >&2
    sha256sum out/*.in | sed -E 's/^(.{16}).{48} /\1/'
}

hash_problem() {
    local problem=$1 size=$2 project=$here/../../..
    hash_fresh "$problem" --seed 100 --count 12
    while read -r _ owner family; do
        [ "$owner" = "$problem" ] || continue
        hash_fresh "$problem" --family "$family" --seed 5 --count 3
        hash_fresh "$problem" --family "$family" --seed 4294967295 --count 3 --size "$size"
    done < <(git -C "$project" show deefa4d:src/builtin/family_hashes.txt)
    echo "\$ judge gen $problem --out out"
    judge gen "$problem" --out out >&2
    git -C "$project" show "deefa4d:problems/$problem/problem.toml" | sed -nE 's|^  \{ name = "([^"]+)".*|out/\1.in|p' |
        xargs sha256sum | sed -E 's/^(.{16}).{48} /\1/'
}

# Runs a command with an empty cache, and prints the arguments that the generators got.
log_calls() {
    rm -rf log empty-cache
    echo "\$ judge $* -j 1 --sandbox off"
    XDG_CACHE_HOME=$work/empty-cache judge "$@" -j 1 --sandbox off >&2
    cat log
}

record_seeds() {
    cd "$work"
    hash_problem bishop2 12 > "$written/bishop2-inputs.txt"
    hash_problem solitaire 3 > "$written/solitaire-inputs.txt"
    cp -r "$here/logging" .
    sed -i "s|LOG_FILE|$work/log|" logging/*.sh
    {
        log_calls gen logging --out out --seed 1
        log_calls gen logging --out out --family wide --seed 18446744073709551614 --count 4
        log_calls gen logging --out out --seed 7 --count 3 --size 5
        log_calls stress logging logging/solve.sh --budget 5m --count 60
        log_calls stress logging logging/solve.sh --budget 5m --count 70 --family wide --seed 3000
        log_calls stress logging/solve.sh --generator logging/usual.sh --reference logging/solve.sh \
            --budget 5m --count 20 --max-size 4 --seed 2
    } > "$written/generator-calls.txt"
}

record_help
record_json
record_class
record_interruption
record_init
record_seeds
