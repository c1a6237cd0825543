# `./run tests musl`: the library's suites, or only the golden hashes, on musl. `run` sources this.
# shellcheck disable=SC2154 # `run` sets root, jobs, build and the lists of packages, and sources.sh sets weft_cache.

# shellcheck source=lib/sources.sh
source "$root/tests/platforms/lib/sources.sh"
# shellcheck source=lib/chipmunk.sh
source "$root/tests/platforms/lib/chipmunk.sh"
# shellcheck source=lib/bare.sh
source "$root/tests/platforms/lib/bare.sh"

musl=$weft_cache/musl
# Naming the system makes it a cross build, which leaves out what needs C++ or the system's own libraries.
musl_options=(-DCMAKE_SYSTEM_NAME=Linux "-DCMAKE_SYSTEM_PROCESSOR=$(uname -m)" -DCMAKE_C_COMPILER=musl-gcc
    -DCMAKE_CROSSCOMPILING_EMULATOR=env)

build_check() {
    [[ ! -f $musl/lib/pkgconfig/check.pc ]] || return 0
    local source scratch=$musl/check
    source=$(distribution_source check)
    echo "Building Check for musl" >&2
    cmake -S "$source" -B "$scratch" -G Ninja -Wno-dev --no-warn-unused-cli --log-level=ERROR "${musl_options[@]}" \
        -DBUILD_TESTING=OFF -DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS=-w >/dev/null
    cmake --build "$scratch" --parallel "$jobs" --target check >/dev/null
    cp "$scratch/src/libcheck.a" "$musl/lib"
    cp "$scratch/src/check.h" "$scratch/check_stdint.h" "$musl/include"
    rm -r "$scratch"
    mkdir -p "$musl/lib/pkgconfig"
    printf '%s\n' "Name: check" "Description: Check for musl" "Version: 0.15" "Libs: -L$musl/lib -lcheck" \
        "Cflags: -I$musl/include" >"$musl/lib/pkgconfig/check.pc"
}

# The two modes share a folder, so the library is compiled once.
configure_for_musl() {
    build_chipmunk "$musl" ar musl-gcc -O1
    configure_bare musl "-O1 -DNDEBUG" "${musl_options[@]}" "-DCMAKE_PREFIX_PATH=$musl" "$@"
}

forget_compilers "The variant musl"
case ${1-} in
golden)
    need "${library_packages[@]}" musl-tools
    configure_for_musl
    compile weft_golden weft_golden_static weft_golden_shared
    for program in weft_golden weft_golden_static weft_golden_shared; do
        echo -n "$program: "
        "$build/tests/golden/$program"
    done
    ;;
"" | -*)
    need "${library_packages[@]}" musl-tools pkg-config
    build_chipmunk "$musl" ar musl-gcc -O1
    build_check
    export PKG_CONFIG_LIBDIR=$musl/lib/pkgconfig
    configure_for_musl -DWEFT_BUILD_TESTS=ON
    compile all
    ctest --test-dir "$build" --parallel "$jobs" --output-on-failure --no-tests=error "$@"
    ;;
*)
    echo "Usage: ./run tests musl [golden | CTEST OPTIONS]" >&2
    exit 2
    ;;
esac
