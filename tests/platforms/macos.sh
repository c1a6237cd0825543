# `./run tests macos`: compiles and links for macOS with zig. Linux cannot run the result. `run` sources this.
# shellcheck disable=SC2154 # `run` sets root, build and the lists of packages, and sources.sh sets weft_cache.

# shellcheck source=lib/sources.sh
source "$root/tests/platforms/lib/sources.sh"
# shellcheck source=lib/conda.sh
source "$root/tests/platforms/lib/conda.sh"
# shellcheck source=lib/chipmunk.sh
source "$root/tests/platforms/lib/chipmunk.sh"
# shellcheck source=lib/bare.sh
source "$root/tests/platforms/lib/bare.sh"

fail() {
    echo "$*" >&2
    exit 1
}

# CMake wants a compiler of one word. zig has no Core Graphics, whose types Chipmunk would use; and unless told, it
# adds checks of undefined behaviour.
write_compiler() {
    mkdir -p "$(dirname "$1")"
    printf '#!/usr/bin/env bash\nexec %q cc -target %s-macos -DCP_USE_CGTYPES=0 -fno-sanitize=all -g0 "$@"\n' \
        "$zig/bin/zig" "$2" >"$1"
    chmod +x "$1"
}

check_processor() {
    local prefix=$weft_cache/macos/$1 names
    write_compiler "$prefix/bin/cc" "$1"
    build_chipmunk "$prefix" llvm-ar "$prefix/bin/cc" -O0
    configure_bare "macos-$1" -O0 -DCMAKE_SYSTEM_NAME=Darwin "-DCMAKE_SYSTEM_PROCESSOR=$1" \
        "-DCMAKE_C_COMPILER=$prefix/bin/cc" "-DCMAKE_PREFIX_PATH=$prefix" -DWEFT_INSTALL=OFF \
        "-DCMAKE_AR=$(command -v llvm-ar)" "-DCMAKE_RANLIB=$(command -v llvm-ranlib)" \
        "-DCMAKE_OBJDUMP=$(command -v llvm-objdump)"
    compile weft_golden weft_golden_static weft_golden_shared weft_check_unfused
    [[ $(llvm-nm "$build/tests/golden/weft_golden") == *" _assembly_resume"* ]] || fail "$1 lacks the assembly switch."
    names=$(llvm-nm --extern-only --defined-only --just-symbol-name "$build/libweft.dylib")
    [[ $names == *_weft_step* ]] || fail "libweft.dylib lacks the API."
    if grep -v '^_weft_\|^__mh_dylib_header$\|^___dso_handle$' <<<"$names"; then
        fail "libweft.dylib exports those names, which are not in the API."
    fi
    echo "macOS on $1: both libraries, and the golden hashes with each, compile and link. Nothing was run."
}

(($# == 0)) || fail "Usage: ./run tests macos"
forget_compilers "The variant macos"
zig=$(conda_prefix zig-0.15.2 zig=0.15.2)
need "${library_packages[@]}" llvm
export ZIG_GLOBAL_CACHE_DIR=$weft_cache/macos/zig ZIG_LOCAL_CACHE_DIR=$weft_cache/macos/zig
check_processor aarch64
check_processor x86_64
