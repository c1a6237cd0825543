# ./run tests wasm [golden | CTEST OPTIONS]. `run` sources this.
#
# Builds with Emscripten, and runs the suites under node and the example page in Chromium. `golden` builds and
# runs only the golden hashes and the exchange of snapshots with the native build.
# shellcheck disable=SC2154 # `run` sets root, jobs, build and library_packages.

# shellcheck source=lib/sources.sh
source "$root/tests/platforms/lib/sources.sh"
# shellcheck source=lib/conda.sh
source "$root/tests/platforms/lib/conda.sh"
# shellcheck source=lib/chipmunk.sh
source "$root/tests/platforms/lib/chipmunk.sh"
# shellcheck source=wasm/toolchain.sh
source "$root/tests/platforms/wasm/toolchain.sh"

# configure_wasm [CMAKE OPTIONS]. Both modes use one folder, and so compile the library once.
configure_wasm() {
    configure_strictly tests-wasm --toolchain "$emscripten_toolchain_file" -DCMAKE_BUILD_TYPE=Release \
        -DCMAKE_C_FLAGS=-sMEMORY64=2 -DCMAKE_C_FLAGS_RELEASE="-O2 -DNDEBUG" -DWEFT_BUILD_DEMO=OFF \
        -DCMAKE_EXE_LINKER_FLAGS="${lean_link_flags[*]}" -DCMAKE_PREFIX_PATH="$wasm_libraries" \
        -DCMAKE_FIND_ROOT_PATH="$wasm_libraries" -DCMAKE_CROSSCOMPILING_EMULATOR="$(command -v node)" "$@"
}

# Sets $native_peer. The folder of `./run tests` has it already, if that has run.
build_native_peer() {
    if [[ -f $root/build/tests/build.ninja ]]; then
        configure_strictly tests
        native_peer=$build/tests/journal/weft_peer
    else
        configure_strictly peer-native -DCMAKE_BUILD_TYPE=None -DWEFT_BUILD_TESTS=OFF -DWEFT_BUILD_DEMO=OFF \
            -DCMAKE_PROJECT_weft_INCLUDE="$root/tests/journal/peer.cmake"
        native_peer=$build/weft_peer
    fi
    compile weft_peer
}

if (($#)) && [[ $1 != -* && $* != golden ]]; then
    echo "Usage: ./run tests wasm [golden | CTEST OPTIONS]" >&2
    exit 2
fi
forget_compilers "The variant wasm"
unset CFLAGS CXXFLAGS LDFLAGS
install_emscripten
need "${library_packages[@]}"
build_native_peer
use_emscripten
build_chipmunk "$wasm_libraries" emar emcc -sMEMORY64=2 -O2
if [[ ${1-} == golden ]]; then
    shift
    configure_wasm -DWEFT_BUILD_TESTS=OFF -DWEFT_NATIVE_PEER="$native_peer"
else
    need pkg-config chromium fonts-dejavu-core
    build_check
    configure_wasm -DWEFT_BUILD_TESTS=ON -DWEFT_NATIVE_PEER="$native_peer"
fi
compile all
exec ctest --test-dir "$build" --parallel "$jobs" --output-on-failure --no-tests=error "$@" </dev/null
