# Third-party libraries for Windows, built once from the distribution's sources.
# shellcheck disable=SC2154 # `run` sets root and jobs, and sources.sh sets weft_cache.

windows_cache=$weft_cache/windows
windows_prefix=$windows_cache/prefix
windows_cc=x86_64-w64-mingw32-gcc-posix

# provide NAME...; runs build_NAME in an empty folder, unless it has succeeded before just as it is written.
provide() {
    local name recipe scratch=$windows_cache/scratch
    mkdir -p "$windows_prefix"/{bin,include,lib/pkgconfig,recipes}
    for name; do
        recipe=$(declare -f "build_$name")
        (
            flock 9
            [[ $(cat "$windows_prefix/recipes/$name" 2>/dev/null) != "$recipe" ]] || exit 0
            echo "Building $name for Windows"
            rm -rf "$scratch"
            mkdir "$scratch"
            cd "$scratch" || exit
            "build_$name"
            echo "$recipe" >"$windows_prefix/recipes/$name"
            rm -rf "$scratch"
        ) 9>"$windows_cache/lock" >&2
    done
}

# build_with_cmake SOURCE TARGET [OPTIONS]
build_with_cmake() {
    cmake -S "$1" -B . -G Ninja -Wno-dev --log-level=ERROR --toolchain "$root/cmake/x86_64-w64-mingw32.cmake" \
        -DCMAKE_PREFIX_PATH="$windows_prefix" -DCMAKE_INSTALL_PREFIX="$windows_prefix" -DCMAKE_BUILD_TYPE=None \
        -DCMAKE_C_FLAGS=-w "${@:3}" >/dev/null
    cmake --build . --parallel "$jobs" --target "$2" -- --quiet
}

# A DLL, because a game and Weft must share one copy. cpHastySpace.c does not compile here, and is not needed.
build_chipmunk() {
    local source files
    source=$(distribution_source chipmunk)
    mapfile -t files < <(find "$source/src" -name '*.c' ! -name cpHastySpace.c | sort)
    "$windows_cc" -std=gnu99 -O1 -w -DNDEBUG -I"$source/include" "${files[@]}" -shared -static \
        -o "$windows_prefix/bin/chipmunk.dll" -Wl,--out-implib,"$windows_prefix/lib/libchipmunk.dll.a" \
        -Wl,--output-def,"$windows_prefix/lib/chipmunk.def"
    cp -r "$source/include/chipmunk" "$windows_prefix/include"
}

# Weft uses only the header, which is the same for every system.
build_xxhash() {
    cp /usr/include/xxhash.h "$windows_prefix/include"
}

build_check() {
    local source
    source=$(distribution_source check)
    build_with_cmake "$source" check -DBUILD_TESTING=OFF
    cp src/libcheck.a "$windows_prefix/lib"
    cp src/check.h check_stdint.h "$windows_prefix/include"
    describe_library check 0.15 -lcheck
}

# describe_library NAME VERSION FLAGS; for pkg-config.
describe_library() {
    printf '%s\n' "Name: $1" "Description: $1 for Windows" "Version: $2" "Libs: -L$windows_prefix/lib $3" \
        "Cflags: -I$windows_prefix/include -I$windows_prefix/include/SDL2" >"$windows_prefix/lib/pkgconfig/$1.pc"
}
