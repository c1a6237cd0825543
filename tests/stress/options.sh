#!/bin/sh
# The stress program names a bad argument, runs only the trial it is asked for, and tells how to repeat a failure.
set -u
stress=$1

expect() {
    wanted_status=$1 wanted_text=$2
    shift 2
    output=$("$@" 2>&1)
    status=$?
    case $status:$output in
    "$wanted_status":*"$wanted_text"*) ;;
    *)
        printf '%s\nexpected status %s and "%s", and got %s:\n%s\n' "$*" "$wanted_status" "$wanted_text" "$status" "$output"
        exit 1
        ;;
    esac
}

expect 0 runaways "$stress" --help
expect 2 'no trial named "storm"' "$stress" storm
expect 2 'one trial' "$stress" soak chaos
expect 2 --seconds "$stress" --seconds 0
expect 2 --seconds "$stress" --seconds nan
expect 2 --seed "$stress" --seed -1
expect 2 --speed "$stress" --speed 1
expect 0 '1 of 1 held' "$stress" runaways --seconds 0.1
# A limit on processor time ends the trial's process as a crash would.
# shellcheck disable=SC2016
expect 1 './run stress chaos --seconds 60 --seed ' sh -c 'ulimit -t 1; exec "$0" chaos --seconds 60' "$stress"
