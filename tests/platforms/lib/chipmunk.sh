# Builds of Chipmunk from the distribution's source. Source sources.sh first.

# build_chipmunk PREFIX ARCHIVER COMPILER [FLAGS...]; installs a static Chipmunk, unless the prefix has one.
# Chipmunk's own CMake files would add -ffast-math. xxHash's header goes with it, for a compiler that does not
# search the system's.
build_chipmunk() {
    local prefix=$1 archiver=$2 source file
    [[ ! -f $prefix/lib/libchipmunk.a ]] || return 0
    source=$(distribution_source chipmunk)
    mkdir -p "$prefix"/{include,lib,objects}
    cp -r "$source/include/chipmunk" /usr/include/xxhash.h "$prefix/include"
    for file in "$source"/src/*.c; do
        [[ $file == */cpHastySpace.c ]] ||
            "${@:3}" -std=gnu99 -w -DNDEBUG -ffp-contract=off -I"$prefix/include" -c "$file" \
                -o "$prefix/objects/$(basename "$file" .c).o"
    done
    "$archiver" rcs "$prefix/objects/libchipmunk.a" "$prefix"/objects/*.o
    mv "$prefix/objects/libchipmunk.a" "$prefix/lib"
    rm -r "$prefix/objects"
}
