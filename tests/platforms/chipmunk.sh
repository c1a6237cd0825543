# `./run tests chipmunk`: Weft with builds of Chipmunk other than the system's. `run` sources this.
# shellcheck disable=SC2154 # `run` sets root, jobs, build and the lists of packages, and sources.sh sets weft_cache.

# shellcheck source=lib/sources.sh
source "$root/tests/platforms/lib/sources.sh"
# shellcheck source=lib/chipmunk.sh
source "$root/tests/platforms/lib/chipmunk.sh"
# shellcheck source=lib/bare.sh
source "$root/tests/platforms/lib/bare.sh"

fail() {
    echo "$*" >&2
    exit 1
}

# play SOURCE FOLDER [CMAKE OPTIONS]
play() {
    cmake -S "$1" -B "$2" -G Ninja --log-level=WARNING "${@:3}" >/dev/null
    cmake --build "$2" --parallel "$jobs" >&2
    "$2/game" >/dev/null || fail "The game in $2 failed."
    [[ $(ldd "$2/game") != *libchipmunk* ]] || fail "The game in $2 links the system's Chipmunk."
}

check_an_installed_weft() {
    build_chipmunk "$builds/fixed" ar cc -O0 -fno-pic
    configure_bare chipmunk -O0 "-DChipmunk_ROOT=$builds/fixed"
    compile all
    rm -rf "$build/game" "$build/prefix"
    cmake --install "$build" --prefix "$build/prefix" >/dev/null
    cp -r "$root/tests/package/game" "$build/game"
    cp "$game/game.c" "$build/game"
    local shared
    for shared in OFF ON; do
        play "$build/game" "$build/game/$shared" "-DCMAKE_PREFIX_PATH=$build/prefix" -DBUILD_SHARED_LIBS=$shared \
            -DCMAKE_EXE_LINKER_FLAGS=-no-pie
    done
    echo "An installed Weft keeps its Chipmunk_ROOT, which may be static and not position-independent."
}

# check_refusal NAME TYPE DEFINITION; links the Weft in $build with a Chipmunk that has this definition.
check_refusal() {
    local status=0 message
    build_chipmunk "$builds/$1" ar cc -O0 "-D$3"
    cc "$game/game.c" -I"$root/include" "$build/libweft.a" "$builds/$1/lib/libchipmunk.a" -lm -pthread -o "$build/$1"
    message=$("$build/$1" 2>&1) || status=$?
    [[ $status == 3 && $message == *"has a different $2 "* ]] || fail "With $3 the status is $status: $message"
    echo "A world refuses a Chipmunk built with $3."
}

(($# == 0)) || fail "Usage: ./run tests chipmunk"
forget_compilers "The variant chipmunk"
need "${library_packages[@]}"
builds=$weft_cache/chipmunk
game=$root/tests/platforms/chipmunk
check_an_installed_weft
check_refusal floats cpFloat CP_USE_DOUBLES=0
check_refusal wide-masks cpShape CP_BITMASK_TYPE=uint64_t
check_refusal narrow-groups cpShape CP_GROUP_TYPE=uint32_t
check_refusal narrow-types cpShape CP_COLLISION_TYPE_TYPE=uint32_t
play "$game" "$root/build/chipmunk-alias" "-Dchipmunk_SOURCE_DIR=$(distribution_source chipmunk)" \
    "-Dweft_SOURCE_DIR=$root" -DWEFT_INSTALL=ON -DBUILD_SHARED_LIBS=ON
echo "A game's own Chipmunk target works with WEFT_INSTALL and BUILD_SHARED_LIBS."
