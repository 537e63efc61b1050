# shellcheck shell=bash disable=SC2034
# The Debian and Ubuntu packages that Carom needs, and how ./run and .ci/run install them.

carom_packages=(
    # To build and to package
    g++ cmake ninja-build pkg-config dpkg-dev file
    # The engine
    libglm-dev libfmt-dev libtbb-dev libhwy-dev libqhull-dev
    # Scenes and part files
    libtomlplusplus-dev liblua5.4-dev libzip-dev zlib1g-dev libpugixml-dev libtinygltf-dev nlohmann-json3-dev
    libocct-data-exchange-dev
    # The window and the command line
    libsdl2-dev libimgui-dev libepoxy-dev libstb-dev libmeshoptimizer-dev libcli11-dev libfontconfig-dev fonts-inter
    # OpenGL, with or without a display or a graphics card
    libgl1 libegl1 libegl-mesa0 libglx-mesa0 libgl1-mesa-dri
    # Video
    ffmpeg
    # Python
    pybind11-dev python3-dev python3-numpy
    # Tests, examples and benchmarks
    doctest-dev libbullet-dev python3-pytest python3-matplotlib
)

packages_changed=no

say() {
    printf '%s\n' "$*" >&2
}

# Where it cannot install, it says what is wanted and carries on: the libraries may have come another way.
install_packages() {
    if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
        if [[ ! -x ${build-}/carom ]]; then
            say "This is not Debian or Ubuntu, so nothing is installed for you. You need your system's equivalents of:"
            say "  $*"
        fi
        return
    fi
    local known package missing=() as_root=()
    known=$(dpkg-query --show --showformat='[${db:Status-Status} ${Package}]')
    for package in "$@"; do
        [[ $known == *"[installed $package]"* ]] || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0

    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            say "Some packages are missing, and there is no sudo to install them with. As root, run:"
            say "  apt-get update && apt-get install --no-install-recommends ${missing[*]}"
            return
        fi
        as_root=(sudo)
    fi
    say "Installing these packages${as_root[*]:+ with sudo}: ${missing[*]}"
    # One unreachable source fails the update, although the others may serve.
    "${as_root[@]}" apt-get update -qq </dev/null || true
    if ! "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends --no-remove \
        "${missing[@]}" </dev/null; then
        say "The packages could not be installed. Carom builds on Debian 12 and later systems, and needs: ${missing[*]}"
        exit 1
    fi
    packages_changed=yes
}
