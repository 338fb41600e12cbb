# Lets a script fetch from another release of Debian, through the mirror that this machine's apt
# uses. It works in ./apt, needs no privileges, and leaves apt's own state alone.

# Apt knows who publishes an archive only once it has fetched the lists. Until then, the archive
# that has this system's release is the best guess.
debian_mirror() {
    local codename
    codename=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
    # shellcheck disable=SC2016 # apt expands these
    {
        apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian'
        apt-get indextargets --format '$(REPO_URI)' --no-release-info "Release: $codename"
    } | sed -n 1p
}

private_apt() {
    apt-get -q -o Dir::Etc::SourceList="$PWD/apt/sources.list" -o Dir::Etc::SourceParts=- \
        -o Dir::State::Lists="$PWD/apt/lists" -o Dir::Cache="$PWD/apt/cache" \
        -o Dir::State::Status=/dev/null -o Debug::NoLocking=1 "$@"
}

# fetch_lists SOURCES-LINE
fetch_lists() {
    mkdir -p apt/lists/partial apt/cache
    echo "$1" >apt/sources.list
    # The hooks of `update` would act on the system's lists.
    printf '#clear APT::Update::%s;\n' Pre-Invoke Post-Invoke Post-Invoke-Success >apt/no-hooks.conf
    private_apt -c apt/no-hooks.conf update
}
