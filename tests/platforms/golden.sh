# `./run tests golden`: the pinned hashes under each compiler, at its plainest and its boldest. `run` sources this.
# shellcheck disable=SC2154 # `run` sets root, build and the lists of packages.

# shellcheck source=lib/bare.sh
source "$root/tests/platforms/lib/bare.sh"

configure_golden() {
    configure_bare "golden-$1" "${@:2}" -DCMAKE_PROJECT_weft_INCLUDE="$root/tests/journal/peer.cmake"
}

# This build and the last one each restore the other's snapshots, of a match with a seed of its own.
swap_snapshots() {
    local peer=("${emulator[@]}" "$build/weft_peer")
    if ((${#last_peer[@]})); then
        seed=$((seed + 1))
        echo "Snapshots from the last build, and to it, with seed $seed:"
        "${last_peer[@]}" send "$seed" "$build/match"
        "${peer[@]}" join "$build/match"
        "${peer[@]}" send "$seed" "$build/match"
        "${last_peer[@]}" join "$build/match"
    fi
    last_peer=("${peer[@]}")
}

# check_build FOLDER FLAGS [CMAKE OPTIONS]; runs the programs through $emulator, if that is set.
check_build() {
    configure_golden "$@"
    compile weft_golden weft_check_unfused weft_peer
    echo "== $1: $2"
    "${emulator[@]}" "$build/tests/golden/weft_golden"
    swap_snapshots
}

check_compiler() {
    local native=-march=native
    [[ $(uname -m) != aarch64 ]] || native=-mcpu=native
    # The build must undo this flag of a game's, which clang lacks.
    [[ $1 != gcc ]] || native+=" -fsingle-precision-constant"
    need "${library_packages[@]}" "$1"
    check_build "$1-plain" -O0 "-DCMAKE_C_COMPILER=$1"
    check_build "$1-native" "-O3 $native" "-DCMAKE_C_COMPILER=$1"
}

# Armv8.3 adds a fused multiply of complex numbers, for a vectoriser to find.
check_aarch64() {
    need "${library_packages[@]}" gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
    unpack_arm64_libraries
    local emulator=(qemu-aarch64 -L /usr/aarch64-linux-gnu
        -E "LD_LIBRARY_PATH=$arm64_cache/root/usr/lib/aarch64-linux-gnu")
    check_build aarch64 "-O2 -march=armv8.3-a" --toolchain "$root/cmake/aarch64-linux-gnu.cmake"
}

pin_hashes() {
    need "${library_packages[@]}"
    configure_golden gcc-plain -O0 -DCMAKE_C_COMPILER=gcc
    compile weft_golden
    "$build/tests/golden/weft_golden" --pin "$root/tests/golden/hashes.inc"
    check_build gcc-plain -O0 -DCMAKE_C_COMPILER=gcc
}

forget_compilers "The variant golden"
emulator=()
last_peer=()
seed=0
(($#)) || set -- gcc clang
for choice; do
    case $choice in
    gcc | clang) check_compiler "$choice" ;;
    aarch64) check_aarch64 ;;
    pin) pin_hashes ;;
    *)
        echo "Usage: ./run tests golden [gcc] [clang] [aarch64], or ./run tests golden pin" >&2
        exit 2
        ;;
    esac
done
