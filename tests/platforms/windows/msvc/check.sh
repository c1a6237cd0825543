#!/usr/bin/env bash
# check.sh SOURCE BUILD CHIPMUNK_PREFIX MINGW_CC; uses the DLL as a game built with MSVC does. Clang stands in for
# cl.exe, with Microsoft's ABI and without GNU's extensions, and lld-link for link.exe.
set -euo pipefail
source=$1 build=$2 chipmunk=$3 mingw_cc=$4
here=$(dirname "$(realpath "$0")")

rm -rf msvc
mkdir -p msvc/include
cd msvc
for header in inttypes malloc math stdio stdlib string; do
    echo "#include \"$here/runtime.h\"" >"include/$header.h"
done
compile=(clang --target=x86_64-pc-windows-msvc -nostdlibinc -isystem include -isystem "$chipmunk/include"
    -I"$source/include" -Wall -Wextra -Wno-missing-field-initializers -Werror -ffp-contract=off -O1)

for header in "$source"/include/weft/*.h; do
    for language in "c -std=c11" "c++ -std=c++17"; do
        # shellcheck disable=SC2086 # A language and its standard.
        echo "#include <weft/${header##*/}>" | "${compile[@]}" -pedantic -Wgnu -fsyntax-only -x $language -
    done
done

llvm-dlltool -m i386:x86-64 -d "$build/weft.def" -l weft.lib
llvm-dlltool -m i386:x86-64 -d "$chipmunk/lib/chipmunk.def" -D chipmunk.dll -l chipmunk.lib
# mingw-w64's import library leaves out these three.
printf '%s\n' "LIBRARY ntdll.dll" EXPORTS __chkstk sqrt >ntdll.def
printf '%s\n' "LIBRARY ucrtbase.dll" EXPORTS __CxxFrameHandler3 >ucrtbase.def
for name in ntdll ucrtbase; do
    llvm-dlltool -m i386:x86-64 -d $name.def -l $name.lib
done
libraries=(weft.lib chipmunk.lib ntdll.lib ucrtbase.lib "$("$mingw_cc" -print-file-name=libmsvcrt.a)")

# link_and_run PROGRAM OBJECTS...
link_and_run() {
    lld-link /nodefaultlib /subsystem:console "/out:$1" "${@:2}" start.o "${libraries[@]}"
    wine "./$1"
}

"${compile[@]}" -std=c11 -c "$source"/tests/golden/*.c
golden=(*.o)
"${compile[@]}" -std=c11 -c "$here/start.c"
"${compile[@]}" -std=c++17 -c "$here/exceptions.cpp"
link_and_run golden.exe "${golden[@]}"
link_and_run exceptions.exe exceptions.o
