# `./run tests windows`: cross-builds with mingw-w64, and runs under Wine. `run` sources this file.
# shellcheck disable=SC2154 # `run` sets root, jobs, build and the lists of packages.

# shellcheck source=lib/sources.sh
source "$root/tests/platforms/lib/sources.sh"
# shellcheck source=windows/libraries.sh
source "$root/tests/platforms/windows/libraries.sh"

windows_packages=("${library_packages[@]}" gcc-mingw-w64-x86-64-posix wine wine64)

# Starts Wine's server and services, cut off from this terminal. Were a test to start them, they would hold its
# output open. They end by themselves, half a minute after the last program.
start_wine() {
    export WINEPREFIX=$windows_cache/wine WINEDEBUG=-all WINEPATH=$windows_prefix/bin\;$build LC_ALL=C.UTF-8
    # No offer to install Mono or Gecko, no entries in the desktop's menu, and no debugger to wait for.
    export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe,winedbg.exe='
    unset DISPLAY WAYLAND_DISPLAY
    mkdir -p "$WINEPREFIX"
    # That fails if a server is there already.
    wineserver -p30 </dev/null &>"$windows_cache/wine.log" || true
    if ! timeout 300 wine cmd /c exit </dev/null &>>"$windows_cache/wine.log"; then
        cat "$windows_cache/wine.log" >&2
        echo "Wine did not start. To set it up afresh, remove $WINEPREFIX." >&2
        exit 1
    fi
}

# configure_for_windows [CMAKE OPTIONS]. The modes share a folder, so the library is compiled once.
configure_for_windows() {
    configure_strictly tests-windows --toolchain "$root/cmake/x86_64-w64-mingw32.cmake" \
        -DCMAKE_PREFIX_PATH="$windows_prefix" -DCMAKE_C_FLAGS_RELWITHDEBINFO="-O2 -DNDEBUG" "$@"
}

check_golden_hashes() {
    need "${windows_packages[@]}"
    provide chipmunk xxhash
    configure_for_windows -DWEFT_BUILD_TESTS=OFF -DWEFT_BUILD_DEMO=OFF
    compile weft_golden weft_golden_static weft_golden_shared
    start_wine
    local program
    for program in weft_golden weft_golden_static weft_golden_shared; do
        echo -n "$program.exe: "
        timeout 600 wine "$build/tests/golden/$program.exe" </dev/null
    done
}

run_suites() {
    need "${windows_packages[@]}" g++-mingw-w64-x86-64-posix pkg-config clang lld llvm
    provide chipmunk xxhash check
    configure_for_windows -DWEFT_BUILD_TESTS=ON -DWEFT_BUILD_DEMO=OFF
    compile all
    start_wine
    ctest --test-dir "$build" --parallel "$jobs" --output-on-failure --no-tests=error "$@" </dev/null
}

forget_compilers "The variant windows"
case ${1-} in
golden) check_golden_hashes ;;
demo) check_demo ;;
"" | -*) run_suites "$@" ;;
*)
    echo "Usage: ./run tests windows [golden | demo | CTEST OPTIONS]" >&2
    exit 2
    ;;
esac
