# Emscripten from conda-forge, and the distribution's Check built with it. Both stay in the cache.
# shellcheck disable=SC2154,SC2034 # sources.sh sets weft_cache, and wasm.sh reads what this sets.

emscripten_version=4.0.9
# conda-forge's Emscripten asks for a Binaryen that is too old for it, so a newer one has a prefix of its own.
binaryen_version=121

wasm_cache=$weft_cache/wasm # Remove it after a change of either version.
wasm_libraries=$wasm_cache/libraries
emscripten_toolchain_file=$wasm_cache/emscripten/lib/emscripten-$emscripten_version/cmake/Modules/Platform/Emscripten.cmake
# Emscripten compiles each system library at the first link that names it. These leave out those of C++ and GL.
lean_link_flags=(-sDEFAULT_TO_CXX=0 -sAUTO_NATIVE_LIBRARIES=0 -Wno-version-check)

install_emscripten() {
    conda_prefix wasm/emscripten "emscripten=$emscripten_version" </dev/null >/dev/null
    conda_prefix wasm/binaryen "binaryen=$binaryen_version" </dev/null >/dev/null
}

use_emscripten() {
    export PATH=$wasm_cache/emscripten/bin:$PATH EM_BINARYEN_ROOT=$wasm_cache/binaryen EM_CACHE=$wasm_cache/system
    unset EM_CONFIG EMCC_CFLAGS
}

# Check's own configuration links a hundred programs, to learn what is listed here. It is built without fork().
# Its header still says HAVE_FORK, so that a failed assertion is known not to return.
build_check() {
    [[ ! -f $wasm_libraries/lib/libcheck.a ]] || return 0
    local folder version objects=$wasm_libraries/check
    folder=$(distribution_source check)
    version=$(sed -n 's/^AC_INIT(\[Check\], *\[\([0-9.]*\)\].*/\1/p' "$folder/configure.ac")
    mkdir -p "$wasm_libraries/lib/pkgconfig" "$objects"
    cp "$folder"/{src/check.h,check_stdint.h} "$wasm_libraries/include"
    printf '%s\n' "Name: Check" "Description: Unit tests" "Version: $version" "Cflags: -I$wasm_libraries/include" \
        "Libs: -L$wasm_libraries/lib -lcheck" >"$wasm_libraries/lib/pkgconfig/check.pc"
    printf '#define HAVE_%s 1\n' UNISTD_H STDINT_H SYS_TIME_H MALLOC REALLOC GETPID GETTIMEOFDAY MKSTEMP \
        GETLINE DECL_{ALARM,LOCALTIME_R,STRDUP,STRSIGNAL,SETENV} >"$objects/config.h"
    (cd "$objects" && emcc -sMEMORY64=2 -O2 -w -DHAVE_CONFIG_H -I . -I "$folder" -I "$folder/src" \
        -c "$folder"/src/*.c && emar rcs libcheck.a ./*.o) >&2
    mv "$objects/libcheck.a" "$wasm_libraries/lib"
}
