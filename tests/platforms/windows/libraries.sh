# Third-party libraries for Windows, built once from the distribution's sources.
# shellcheck disable=SC2154 # `run` sets root and jobs, and sources.sh sets weft_cache.

windows_cache=$weft_cache/windows
windows_prefix=$windows_cache/prefix
windows_cc=x86_64-w64-mingw32-gcc-posix

# provide NAME...; runs make_NAME in an empty folder, unless it has succeeded before just as it is written.
provide() {
    local name recipe scratch=$windows_cache/scratch
    mkdir -p "$windows_prefix"/{bin,include,lib/pkgconfig,recipes}
    for name; do
        recipe=$(declare -f "make_$name")
        (
            flock 9
            [[ $(cat "$windows_prefix/recipes/$name" 2>/dev/null) != "$recipe" ]] || exit 0
            echo "Building $name for Windows"
            rm -rf "$scratch"
            mkdir "$scratch"
            cd "$scratch" || exit
            "make_$name"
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
make_chipmunk() {
    local source files
    source=$(distribution_source chipmunk)
    mapfile -t files < <(find "$source/src" -name '*.c' ! -name cpHastySpace.c | sort)
    "$windows_cc" -std=gnu99 -O1 -w -DNDEBUG -I"$source/include" "${files[@]}" -shared -static \
        -o "$windows_prefix/bin/chipmunk.dll" -Wl,--out-implib,"$windows_prefix/lib/libchipmunk.dll.a" \
        -Wl,--output-def,"$windows_prefix/lib/chipmunk.def"
    cp -r "$source/include/chipmunk" "$windows_prefix/include"
}

# Weft uses only the header, which is the same for every system.
make_xxhash() {
    cp /usr/include/xxhash.h "$windows_prefix/include"
}

make_check() {
    local source
    source=$(distribution_source check)
    build_with_cmake "$source" check -DBUILD_TESTING=OFF
    cp src/libcheck.a "$windows_prefix/lib"
    cp src/check.h check_stdint.h "$windows_prefix/include"
    describe_library check 0.15 -lcheck
}

# describe_library NAME VERSION LINK_FLAGS [COMPILE_FLAGS]; for pkg-config.
describe_library() {
    printf '%s\n' "Name: $1" "Description: $1 for Windows" "Version: $2" "Libs: -L$windows_prefix/lib $3" \
        "Cflags: -I$windows_prefix/include -I$windows_prefix/include/SDL2 ${4-}" \
        >"$windows_prefix/lib/pkgconfig/$1.pc"
}

# The rest are for the demo. Each has only the parts that the demo uses.

make_sdl() {
    local source part off=()
    source=$(distribution_source libsdl2)
    for part in SHARED TEST AUDIO HAPTIC HIDAPI JOYSTICK POWER SENSOR LOCALE MISC OPENGLES VULKAN XINPUT; do
        off+=("-DSDL_$part=OFF")
    done
    build_with_cmake "$source" install "${off[@]}"
    # SDL2main turns the command line into UTF-8. Without -mwindows the demo keeps its console.
    describe_library sdl2 "$(sed -n 's/^Version: //p' sdl2.pc)" \
        "$(printf -- '-l%s ' mingw32 SDL2main SDL2 gdi32 imm32 ole32 oleaut32 setupapi uuid version winmm)"
}

# make_archive NAME [FLAGS AND SOURCES]; for a library whose own build asks for more than the demo needs.
make_archive() {
    "$windows_cc" -w -I"$windows_prefix/include" -I"$windows_prefix/include/SDL2" -c "${@:2}"
    rm -f "$windows_prefix/lib/lib$1.a"
    x86_64-w64-mingw32-ar rcs "$windows_prefix/lib/lib$1.a" ./*.o
}

make_sdl_image() {
    local source
    source=$(distribution_source libsdl2-image)
    # Told that libpng may be missing, it writes a PNG by itself.
    make_archive SDL2_image -DLOAD_PNG_DYNAMIC "$source/IMG_png.c"
    cp "$source/SDL_image.h" "$windows_prefix/include/SDL2"
    describe_library SDL2_image 2 -lSDL2_image
    echo "Requires: sdl2" >>"$windows_prefix/lib/pkgconfig/SDL2_image.pc"
}

make_sdl_ttf() {
    local source freetype
    source=$(distribution_source libsdl2-ttf)
    freetype=$(distribution_source freetype)
    printf 'FT_USE_MODULE(%s)\n' "FT_Module_Class, autofit_module_class" "FT_Driver_ClassRec, tt_driver_class" \
        "FT_Module_Class, psnames_module_class" "FT_Module_Class, sfnt_module_class" \
        "FT_Renderer_Class, ft_smooth_renderer_class" >modules.h
    make_archive SDL2_ttf -DFT2_BUILD_LIBRARY -DFT_CONFIG_MODULES_H='<modules.h>' -I. -I"$freetype/include" \
        "$freetype"/src/base/ft{base,bitmap,debug,glyph,init,mm,stroke,system}.c "$freetype"/src/gzip/ftgzip.c \
        "$freetype"/src/{autofit/autofit,psnames/psnames,sfnt/sfnt,smooth/smooth,truetype/truetype}.c \
        "$source/SDL_ttf.c"
    cp "$source/SDL_ttf.h" "$windows_prefix/include/SDL2"
    describe_library SDL2_ttf "$(dpkg-parsechangelog -l "$source/debian/changelog" -S Version)" -lSDL2_ttf
    echo "Requires: sdl2" >>"$windows_prefix/lib/pkgconfig/SDL2_ttf.pc"
}

make_popt() {
    local source
    source=$(distribution_source popt)
    # It includes this only to ask a terminal for its width. Windows has no users that a program could switch to.
    mkdir sys
    touch sys/ioctl.h
    make_archive popt -I. -DPACKAGE='"popt"' -DHAVE_STRERROR '-Dgetuid()=0' '-Dgetgid()=0' '-Dgeteuid()=0' '-Dgetegid()=0' \
        '-Dsetuid(id)=0' '-Dsetgid(id)=0' "$source"/src/popt{,help,int,parse}.c
    cp "$source/src/popt.h" "$windows_prefix/include"
    describe_library popt 1 -lpopt
}

make_enet() {
    local source
    source=$(distribution_source enet)
    cp -r "$source/include/enet" "$windows_prefix/include"
    make_archive enet "$source"/*.c
    describe_library libenet 1.3 "-lenet -lws2_32 -lwinmm"
}
