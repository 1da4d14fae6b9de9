#!/bin/sh
# Calls a validator in its own convention, and answers in that of Kattis: 42 means a valid input.

here=$(dirname "$0")
validator_convention=''
# It sets that, and defines the function `validator`.
# shellcheck source=/dev/null
. "$here/programs.sh"

# This argument is meant for the validator that was written from input.spec.
case ${1-} in groups=*) shift ;; esac

validator "$@"
case $validator_convention:$? in
*:42 | testlib:0) exit 42 ;;
*) exit 43 ;;
esac
