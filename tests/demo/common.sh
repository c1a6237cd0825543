# shellcheck shell=bash
# Shared by the demo's tests. Each is given the demo's path, and works in a folder that it removes.
set -euo pipefail

demo=$(realpath "$1")
folder=$(mktemp -d)
started=()
unset DISPLAY WAYLAND_DISPLAY SDL_VIDEODRIVER
# Without a runtime folder, a Wayland client cannot find the desktop's default socket.
export XDG_RUNTIME_DIR=$folder
# SDL would otherwise join the desktop's message buses, or start one.
export DBUS_SESSION_BUS_ADDRESS=unix:path=$folder/no-bus DBUS_SYSTEM_BUS_ADDRESS=unix:path=$folder/no-bus
cd "$folder"

clean_up() {
    if ((${#started[@]})); then
        kill "${started[@]}" 2>/dev/null || true
        wait
    fi
    rm -rf "$folder"
}
trap clean_up EXIT

fail() {
    echo "FAILED: $*" >&2
    tail -n 30 out err >&2 || true
    exit 1
}

# Runs the demo headless. It must succeed, say nothing on stderr and end with its hash.
run() {
    "$demo" --headless "$@" >out 2>err || fail "exit status $? of: $*"
    [[ ! -s err ]] || fail "stderr of: $*"
    hash_line >/dev/null || fail "no hash at the end of: $*"
}

hash_line() {
    tail -n 1 out | grep -Ex 'hash [0-9a-f]{16}'
}

# A row of the last summary, without the commas between thousands.
figure() {
    sed -nE "s/^$1  +//p" out | sed -E 's/,([0-9]{3})/\1/g'
}

# expect ROW OPERATOR VALUE, with an operator of test(1).
expect() {
    test "$(figure "$1")" "$2" "$3" || fail "\"$1\" is \"$(figure "$1")\", and should be $2 $3"
}

# refused STATUS TEXT ARGUMENT...
refused() {
    local wanted=$1 text=$2 status=0
    shift 2
    "$demo" --headless "$@" >out 2>err || status=$?
    ((status == wanted)) || fail "exit status $status, not $wanted, of: $*"
    grep -qF -- "$text" err || fail "no \"$text\" from: $*"
}

# Fails unless the file is a PNG of that size with something drawn on it.
expect_picture() {
    local format size colors
    read -r format size colors < <(identify -format '%m %wx%h %k\n' "$1")
    [[ $format == PNG && $size == "$2" && $colors -gt 200 ]] || fail "$1 is $format $size, of $colors colours"
}
