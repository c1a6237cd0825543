#!/usr/bin/env bash
# Usage: compilers.sh RUN_SCRIPT. Checks which compilers and which build folder `./run tests` takes.
# A copy of the script runs on a project that compiles nothing, and only notes how it was configured.
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp "$1" "$scratch/run"
cd "$scratch"
unset CC CXX CFLAGS CXXFLAGS LDFLAGS

cat >CMakeLists.txt <<'PROJECT'
cmake_minimum_required(VERSION 3.21)
project(notes NONE)
file(WRITE ${PROJECT_BINARY_DIR}/notes "$ENV{CC}|$ENV{CXX}|$ENV{CFLAGS}|${CMAKE_C_COMPILER}|${WEFT_WERROR}")
enable_testing()
add_test(NAME tell COMMAND ${CMAKE_COMMAND} -E copy notes ${PROJECT_SOURCE_DIR}/told)
PROJECT

# stub PATH OUTPUT
stub() {
    mkdir -p "$(dirname "$1")"
    printf '#!/bin/sh\necho "%s"\n' "$2" >"$1"
    chmod +x "$1"
}
stub bin/dpkg-query installed
for name in bin/{gcc-9,g++-9,lone-gcc,launcher} other/gcc-9; do
    stub "$name" "gcc 9"
done
stub clang/clang "clang version 20"
stub clang/clang++ "clang version 20"
PATH=$scratch/bin:$PATH

fail() {
    echo "$*" >&2
    exit 1
}

# expect NOTES FOLDER_COUNT [VARIANT]
expect() {
    rm -f told
    ./run tests "${@:3}"
    [[ $(<told) == "$1" ]] || fail "the build has '$(<told)', not '$1'"
    local folders=(build/*)
    ((${#folders[@]} == $2)) || fail "there should be $2 build folders: ${folders[*]}"
}

cmake -S . -B build/tests -G Ninja
expect "||||ON" 1
CC=gcc-9 expect "gcc-9|g++-9|||ON" 2
CC=gcc-9 expect "gcc-9|g++-9|||ON" 2
CC=gcc-9 PATH=$scratch/other:$PATH expect "gcc-9|g++-9|||ON" 3
stub bin/gcc-9 "gcc 9.1"
CC=gcc-9 expect "gcc-9|g++-9|||ON" 4
CC=gcc-9 CFLAGS=-O1 expect "gcc-9|g++-9|-O1||ON" 5
CC=gcc-9 CXX=launcher expect "gcc-9|launcher|||ON" 6
CC="launcher gcc-9 -m64" expect "launcher gcc-9 -m64|launcher g++-9 -m64|||ON" 7
CC=lone-gcc expect "lone-gcc||||ON" 8
CC=$scratch/clang/clang expect "$scratch/clang/clang|$scratch/clang/clang++|||ON" 9 clang
CC=gcc-9 expect "|||clang|ON" 10 clang
expect "||||ON" 10

if CC=absent ./run tests 2>complaint; then
    fail "a compiler that does not exist was accepted"
fi
grep -q "CC is 'absent'" complaint || fail "the error does not name the compiler"
