# `./run tests compilers`: the newest gcc and clang, with warnings as errors. `run` sources this.
# shellcheck disable=SC2154 # `run` sets root, build and the lists of packages.

# shellcheck source=lib/sources.sh
source "$root/tests/platforms/lib/sources.sh"
# shellcheck source=lib/conda.sh
source "$root/tests/platforms/lib/conda.sh"
# shellcheck source=lib/bare.sh
source "$root/tests/platforms/lib/bare.sh"

check_compiler() {
    export CC=$1
    unset CXX
    configure_bare compilers -O0
    compile weft_golden weft_check_unfused
    "$build/tests/golden/weft_golden"
}

# The switch returns where no call was made, which a guarded control stack would stop.
check_control_stack_marking() {
    unset CC CXX
    local libraries=$arm64_cache/root/usr
    unpack_arm64_libraries
    configure_bare compilers-aarch64 "-O0 -mbranch-protection=standard" -DCMAKE_SYSTEM_NAME=Linux \
        -DCMAKE_SYSTEM_PROCESSOR=aarch64 "-DCMAKE_C_COMPILER=$clang/bin/clang" \
        "-DCMAKE_C_FLAGS=--no-default-config --target=aarch64-linux-gnu --sysroot=/" \
        -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY "-DChipmunk_INCLUDE_DIR=$libraries/include" \
        "-DChipmunk_LIBRARY=$libraries/lib/aarch64-linux-gnu/libchipmunk.so"
    local objects=CMakeFiles/weft_objects.dir/src/fiber
    compile $objects/assembly.c.o $objects/fiber.c.o
    # Older tools call the third feature unknown.
    local guarded='feature: BTI, PAC, (GCS|<unknown: 4>)'
    if [[ ! $(readelf --notes "$build/$objects/fiber.c.o") =~ $guarded ||
        $(readelf --notes "$build/$objects/assembly.c.o") =~ $guarded ]]; then
        echo "The switch's object must be the one that does not claim to suit a guarded control stack." >&2
        exit 1
    fi
    echo "The AArch64 library does not claim to suit a guarded control stack."
}

if (($#)); then
    echo "Usage: ./run tests compilers" >&2
    exit 2
fi
forget_compilers "The variant compilers"
clang=$(conda_prefix clang-23 clang=23 clangxx=23)
gcc=$(conda_prefix gcc-16 gcc=16 gxx=16)
need "${library_packages[@]}" gcc-aarch64-linux-gnu libc6-dev-arm64-cross
# Each has a sysroot of its own, which lacks Chipmunk.
triplet=$(uname -m)-linux-gnu
check_compiler "$clang/bin/clang --no-default-config --target=$triplet --sysroot=/"
check_compiler "$gcc/bin/gcc --sysroot=/ -isystem /usr/include/$triplet -B/usr/lib/$triplet"
check_control_stack_marking
