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

# in_wine PROGRAM [ARGUMENTS]; runs it in the build folder.
in_wine() {
    (cd "$build" && timeout 600 wine "./$1" "${@:2}" </dev/null)
}

# configure_for_windows [CMAKE OPTIONS]. The modes share a folder, so the library is compiled once.
configure_for_windows() {
    configure_strictly tests-windows --toolchain "$root/cmake/x86_64-w64-mingw32.cmake" \
        -DCMAKE_PREFIX_PATH="$windows_prefix" -DCMAKE_C_FLAGS_RELWITHDEBINFO="-O2 -DNDEBUG" \
        -UCMAKE_PROJECT_weft_INCLUDE "$@"
}

# The hashes, in the objects, the static library and the DLL; then snapshots, to and from this system's build.
check_golden_hashes() {
    local options=(-DWEFT_BUILD_TESTS=OFF -DWEFT_BUILD_DEMO=OFF
        -DCMAKE_PROJECT_weft_INCLUDE="$root/tests/journal/peer.cmake")
    local programs=(weft_golden weft_golden_static weft_golden_shared) program native seed
    need "${windows_packages[@]}"
    provide chipmunk xxhash
    configure_strictly peer-native -DCMAKE_BUILD_TYPE=None "${options[@]}"
    compile weft_peer
    native=$build
    configure_for_windows "${options[@]}"
    compile "${programs[@]}" weft_peer
    start_wine
    for program in "${programs[@]}"; do
        echo -n "$program.exe: "
        in_wine "tests/golden/$program.exe"
    done
    for seed in 1 2; do
        echo "Snapshots from Linux to Windows, with seed $seed:"
        "$native/weft_peer" send "$seed" "$build/match"
        in_wine weft_peer.exe join match
        echo "Snapshots from Windows to Linux, with seed $seed:"
        in_wine weft_peer.exe send "$seed" match
        "$native/weft_peer" join "$build/match"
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

# No code page but UTF-8 has all the letters of this name.
check_demo_paths() {
    local name=é-сейв-保存
    rm -f "$build/$name".{weft,png}
    in_wine weft_demo.exe patrol --headless --ticks 5 --save "$name.weft"
    in_wine weft_demo.exe patrol --headless --ticks 5 --load "$name.weft" --screenshot "$name.png"
    [[ -s $build/$name.weft && -s $build/$name.png ]]
    rm "$build/$name".{weft,png}
}

# Leaves a folder that runs as it is: the demo, Chipmunk's DLL and the fonts. Then runs the smaller scenes, with no window.
check_demo() {
    local scene
    need "${windows_packages[@]}" g++-mingw-w64-x86-64-posix pkg-config fonts-dejavu-core
    provide chipmunk xxhash enet popt sdl sdl_image sdl_ttf
    configure_for_windows -DWEFT_BUILD_TESTS=OFF -DWEFT_BUILD_DEMO=ON -DWEFT_DEMO_FONT:STRING=DejaVuSans.ttf \
        -DWEFT_DEMO_BOLD_FONT:STRING=DejaVuSans-Bold.ttf
    compile weft_demo
    cp "$windows_prefix/bin/chipmunk.dll" /usr/share/fonts/truetype/dejavu/DejaVuSans{,-Bold}.ttf "$build/demo"
    start_wine
    build+=/demo
    for scene in patrol crowd platformer pyramid machines bullets rewind arena; do
        rm -f "$build/$scene.png"
        in_wine weft_demo.exe "$scene" --headless --ticks 60 --screenshot "$scene.png"
        [[ -s $build/$scene.png ]]
    done
    check_demo_paths
    echo "The demo and its screenshots are in ${build#"$root"/}."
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
