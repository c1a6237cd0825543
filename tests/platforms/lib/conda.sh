# Toolchains from conda-forge. For the scripts of tests/platforms, which `run` sources.
# shellcheck disable=SC2154 # `run` sets weft_cache.

# conda_prefix NAME PACKAGE...; installs the packages into a folder of the cache, once, and prints that folder.
conda_prefix() {
    local prefix=$weft_cache/$1
    if [[ ! -f $prefix/complete ]]; then
        if ! command -v micromamba >/dev/null; then
            echo "This variant takes ${*:2} from conda-forge, and needs micromamba on PATH to do so." >&2
            return 1
        fi
        echo "Installing ${*:2} in $prefix" >&2
        rm -rf "$prefix"
        micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "${@:2}" >&2 ||
            return
        touch "$prefix/complete"
    fi
    echo "$prefix"
}
