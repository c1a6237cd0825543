#!/usr/bin/env bash
# Usage: check.sh CASE SOURCE_FOLDER BUILD_FOLDER. CC is the compiler's command, and ABI the soname's number.
# Each case works in a temporary folder, on an example that uses both Chipmunk and Weft.
set -euo pipefail

source=$2
build=$3
read -ra compiler <<<"$CC ${CFLAGS-} ${LDFLAGS-}"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
cp -r "$source/tests/package/game" game
cp "$source/demo/examples/chipmunk_loop.c" game/game.c

fail() {
    echo "$*" >&2
    exit 1
}

# Moving the prefix shows that nothing installed remembers where it was put.
install_and_move() {
    cmake --install "$build" --prefix "$scratch/installed"
    mv installed prefix
    libraries=$(dirname "$(find "$scratch/prefix" -name libweft.a)")
}

build_and_play() {
    local folder=$1
    shift
    cmake -S game -B "$folder" "$@"
    cmake --build "$folder" --parallel 2
    "$folder/game"
}

links_shared() {
    [[ $(readelf --dynamic "$1") == *"[libweft.so.$ABI]"* ]]
}

unpack_source_archive() {
    cpack --config "$build/CPackSourceConfig.cmake" -B archive
    mkdir weft
    tar -xf archive/weft-*.tar.gz -C weft --strip-components 1
}

by_find_package() {
    install_and_move
    build_and_play static -DCMAKE_PREFIX_PATH="$scratch/prefix"
    build_and_play shared -DCMAKE_PREFIX_PATH="$scratch/prefix" -DBUILD_SHARED_LIBS=ON
    if links_shared static/game || ! links_shared shared/game; then
        fail "weft::weft does not follow BUILD_SHARED_LIBS"
    fi
}

by_pkg_config() {
    install_and_move
    export PKG_CONFIG_PATH=$libraries/pkgconfig
    local flags
    read -ra flags < <(pkg-config --cflags --libs weft)
    "${compiler[@]}" game/game.c "${flags[@]}" -o shared
    links_shared shared || fail "the game does not need the soname"
    LD_LIBRARY_PATH=$libraries ./shared
    read -ra flags < <(pkg-config --static --cflags --libs weft)
    "${compiler[@]}" -static game/game.c "${flags[@]}" -o static
    ./static
}

# The repository is made from the source archive, which is thereby tested too. The game's flags are ones that
# games use, and that would break the library if they reached it unchecked.
by_fetch_content() {
    unpack_source_archive
    [[ ! -e weft/build && ! -e weft/.git && -x weft/run && -x weft/.ci/run ]] || fail "the archive's files are wrong"
    git -C weft init --quiet --initial-branch main
    git -C weft add --all
    git -C weft -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false commit --quiet -m Weft
    local lto=ON
    "${compiler[@]}" -flto -x c - -o empty <<<'int main(void) { return 0; }' || lto=OFF
    build_and_play fetched -DWEFT_URL="file://$scratch/weft" -DCMAKE_INTERPROCEDURAL_OPTIMIZATION=$lto \
        -DCMAKE_C_FLAGS="${CFLAGS-} -ffast-math -fstack-protector-strong"
    [[ -z $(find fetched/_deps/weft-build -type f -executable) ]] || fail "more than the library was built"
    cmake --install fetched --prefix "$scratch/prefix"
    [[ ! -e prefix ]] || fail "Weft installs itself with the game"
    if [[ $lto == OFF ]]; then
        echo "This compiler cannot link any program with -flto, so that was not tested. The rest passed."
        exit 77
    fi
}

exports_exactly_the_api() {
    install_and_move
    cat prefix/include/weft/*.h | tr '\n' ' ' | grep -oP '(?<!define )WEFT_API [^(;]*?\K\w+(?=\()' | sort >declared
    [[ -s declared ]] || fail "the headers declare nothing"
    nm --extern-only --defined-only "$libraries/libweft.a" | awk 'NF == 3 {print $3}' | sort | diff declared -
    nm --dynamic --defined-only "$libraries/libweft.so" | awk '{print $3}' | sort | diff declared -
    if grep -v '^weft_' declared; then
        fail "these names lack the prefix"
    fi
    [[ $(readelf --program-headers --wide "$libraries/libweft.so" | grep GNU_STACK) != *RWE* ]] ||
        fail "the library asks for an executable stack"
}

warnings_are_errors_only_on_request() {
    cmake -S "$source" -B plain -DWEFT_BUILD_TESTS=OFF -DWEFT_BUILD_DEMO=OFF
    grep -q -e -Wconversion plain/compile_commands.json || fail "the library is compiled without its warnings"
    if grep -q -e '-Werror ' plain/compile_commands.json; then
        fail "a new compiler's warning would stop an install"
    fi
    cmake -S "$source" -B plain -DWEFT_WERROR=ON
    grep -q -e '-Werror ' plain/compile_commands.json || fail "WEFT_WERROR does nothing"
}

as_a_deb() {
    cpack --config "$build/CPackConfig.cmake" -B packages
    [[ $(dpkg-deb --field packages/weft_*.deb Depends) == *libchipmunk-dev* ]] || fail "a dependency is missing"
    dpkg-deb --extract packages/weft_*.deb root
    build_and_play unpacked -DCMAKE_PREFIX_PATH="$scratch/root/usr"
}

"$1"
