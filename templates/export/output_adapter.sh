#!/bin/sh
# Calls a checker or an interactor in its own convention, and answers in that of Kattis: 42 accepts,
# 43 rejects, and anything else is a fault of the problem.
#
#     run INPUT ANSWER FEEDBACK/ [worth=POINTS] [scale=SCALE] ARGUMENT...
#
# With `worth`, it writes score.txt. `scale` says what testlib's `points` are: a `fraction` of the
# test's worth, a `percent` of it, or plain `points`. With `none`, any score counts as full.

here=$(dirname "$0")
checker_convention='' interactor_convention=''
# It sets those, and defines the functions `checker` and `interactor`.
# shellcheck source=/dev/null
. "$here/programs.sh"

input=$1 answer=$2 feedback=${3%/}
shift 3
worth='' scale=fraction
case ${1-} in worth=*) worth=${1#worth=} && shift ;; esac
case ${1-} in scale=*) scale=${1#scale=} && shift ;; esac

output=$feedback/output.tmp
message=$feedback/judgemessage.txt
# The score that was given, if any, and its scale.
amount='' amount_scale=''

finish() {
    rm -f "$output" "$output.said"
    exit "$1"
}

fail() {
    echo "$1" >>"$message"
    finish 1
}

# Prints the lowest number that follows these words at the start of a line.
lowest_after() {
    awk -v words="$1" 'index($0, words) == 1 {
        number = substr($0, length(words) + 1) + 0
        if (!found++ || number < lowest) lowest = number
    } END { if (found) printf "%.12g", lowest }' "$output.said"
}

# Each of these two takes an exit code, and returns only if the program has accepted.
hear_testlib() {
    cat "$output.said" >>"$message"
    partial=$(lowest_after 'partially correct (')
    case $1 in
    1 | 2 | 4 | 8) finish 43 ;;
    0)
        head -n 1 "$output.said" | grep -q '^partially correct (' || return 0
        amount=$partial amount_scale=percent
        ;;
    7) amount=$(lowest_after 'points ') amount_scale=$scale ;;
    3) fail 'the program reported a failure of the jury' ;;
    *)
        # `_pc(N)` exits with N, or in some builds of testlib with 16 or 50 more.
        case $partial in
        "$1" | "$(($1 - 16))" | "$(($1 - 50))") amount=$partial amount_scale=percent ;;
        *) fail "the program ended with exit code $1" ;;
        esac
        ;;
    esac
    [ -n "$amount" ] || fail "the program ended with exit code $1, and gave no score"
    [ "$amount" != 0 ] || finish 43
}

hear_kattis() {
    [ "$1" = 42 ] || finish "$1"
    if [ -f "$feedback/score.txt" ]; then
        amount=$(cat "$feedback/score.txt") amount_scale=points
    elif [ -f "$feedback/score_multiplier.txt" ]; then
        amount=$(cat "$feedback/score_multiplier.txt") amount_scale=fraction
    fi
    rm -f "$feedback/score.txt" "$feedback/score_multiplier.txt"
}

: >"$output"
case $interactor_convention in
testlib)
    interactor "$input" "$output" "$answer" "$@" 2>"$output.said"
    hear_testlib $?
    ;;
kattis)
    interactor "$input" "$answer" "$feedback/" "$@"
    hear_kattis $?
    ;;
*) cat >"$output" ;;
esac

case $checker_convention in
testlib)
    checker "$input" "$output" "$answer" "$@" </dev/null >"$output.said" 2>&1
    hear_testlib $?
    ;;
kattis)
    checker "$input" "$answer" "$feedback/" "$@" <"$output"
    hear_kattis $?
    ;;
esac

if [ -z "$amount" ] || [ "$scale" = none ]; then
    amount=1 amount_scale=fraction
fi
score=$(awk -v amount="$amount" -v scale="$amount_scale" -v worth="${worth:-100}" 'BEGIN {
    score = scale == "points" ? amount : scale == "percent" ? amount * worth / 100 : amount * worth
    if (worth == 0) score = 0
    if (score >= 0 && score <= worth + 1e-9) printf "%.12g", score
}')
[ -n "$score" ] || fail "the score $amount is more than the test is worth, or is negative"
if [ -n "$worth" ]; then
    echo "$score" >"$feedback/score.txt"
elif [ "$score" != 100 ]; then
    fail 'the program gave a partial score, which this package cannot express'
fi
finish 42
