# `./run tests compilers [SEEDS]`: gcc -O2 and clang -O0 each build the library and weft_peer, and restore each
# other's snapshots. `run` sources this file.
# shellcheck shell=bash disable=SC2154

# build_peer FOLDER COMPILER BUILD_TYPE; sets $build.
build_peer() {
    configure_strictly "$1" -DCMAKE_C_COMPILER="$2" -DCMAKE_BUILD_TYPE="$3" -DWEFT_BUILD_TESTS=OFF \
        -DWEFT_BUILD_DEMO=OFF -DCMAKE_PROJECT_weft_INCLUDE="$root/tests/journal/peer.cmake"
    compile weft_peer
}

seeds=${1-4}
if (($# > 1)) || [[ ! $seeds =~ ^[1-9][0-9]{0,5}$ ]]; then
    echo "Usage: ./run tests compilers [SEEDS]" >&2
    exit 2
fi
forget_compilers "The test of compilers"
need "${library_packages[@]}" clang
build_peer peer-gcc gcc RelWithDebInfo
by_gcc=$build
build_peer peer-clang clang Debug
by_clang=$build

for ((seed = 1; seed <= seeds; seed++)); do
    "$by_gcc/weft_peer" send "$seed" "$by_gcc/match"
    "$by_clang/weft_peer" join "$by_gcc/match"
    "$by_clang/weft_peer" send "$seed" "$by_clang/match"
    "$by_gcc/weft_peer" join "$by_clang/match"
done
