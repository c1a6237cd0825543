# Third-party sources, from the distribution. For the scripts of tests/platforms, which `run` sources.
# shellcheck disable=SC2154 # `run` sets weft_cache.

# Writes a private list of apt's sources into a folder: the system's own, as sources of source packages.
list_source_repositories() {
    mkdir -p "$1/lists/partial" "$1/parts"
    # shellcheck disable=SC2016 # These are apt's variables.
    apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' \
        'Created-By: Packages' | grep -E " $(distribution_name) (main|universe)$" | sort -u >"$1/sources.list"
}

distribution_name() {
    sed -n 's/^VERSION_CODENAME=//p' /etc/os-release
}

# distribution_source PACKAGE; unpacks a source package, with the distribution's patches, and prints its folder.
# The system's package state is left alone. Build elsewhere: other variants share the folder.
distribution_source() {
    local folder=$weft_cache/sources/$1 state=$weft_cache/sources/apt
    if [[ ! -d $folder ]]; then
        if ! command -v apt-get >/dev/null; then
            echo "There is no apt-get to fetch the source of $1. Unpack it as $folder." >&2
            return 1
        fi
        need dpkg-dev xz-utils
        mkdir -p "$state"
        local options=(-qq -o "Dir::Etc::SourceList=$state/sources.list" -o "Dir::Etc::SourceParts=$state/parts"
            -o "Dir::State::Lists=$state/lists" -o "Dir::Cache=$state" -o "APT::Sandbox::User=$(id -un)")
        # A caller's $(...) turns off `set -e`, so each step is chained.
        (
            flock 9
            [[ ! -d $folder ]] || exit 0
            rm -rf "$state/download" && mkdir "$state/download" && cd "$state/download" &&
                list_source_repositories "$state" && apt-get "${options[@]}" update &&
                apt-get "${options[@]}" source --download-only "$1" &&
                dpkg-source --no-check --extract ./*.dsc unpacked && mv unpacked "$folder"
        ) 9>"$state/lock" >&2 || {
            echo "The source of $1 could not be fetched from the distribution." >&2
            return 1
        }
    fi
    echo "$folder"
}
