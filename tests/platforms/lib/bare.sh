# configure_bare FOLDER FLAGS [CMAKE OPTIONS]; sets $build. The library and the golden hashes alone, with these
# flags and no debug information.
configure_bare() {
    configure_strictly "$1" -DWEFT_BUILD_TESTS=OFF -DWEFT_BUILD_DEMO=OFF -DCMAKE_BUILD_TYPE=Release \
        "-DCMAKE_C_FLAGS_RELEASE=$2" "${@:3}"
}
