#!/bin/sh
# Installs what is missing for the make goals named: setup.sh [run] [test] [test-platforms] [test-clusters] [lint] [bench] [fuzz]
# shellcheck disable=SC2086 # lists of packages are split into words
set -eu

have() { command -v "$1" >/dev/null 2>&1; }

manager=
for candidate in apt-get dnf apk pacman brew pkg; do
    if [ -z "$manager" ] && have $candidate; then manager=$candidate; fi
done

# need TEST APT [DNF APK PACMAN BREW PKG]: TEST is a command, lib:NAME for pkg-config, header:FILE or archive:FILE.
# A package of - is none.
missing=
need() {
    case $1 in
    lib:*) pkg-config --exists "${1#lib:}" 2>/dev/null && return ;;
    header:*) echo "#include <${1#header:}>" | cc -E - >/dev/null 2>&1 && return ;;
    archive:*) [ -f "$(cc -print-file-name="${1#archive:}" 2>/dev/null)" ] && return ;;
    *) have "$1" && return ;;
    esac
    case $manager in
    dnf) package=${3:--} ;; apk) package=${4:--} ;; pacman) package=${5:--} ;; brew) package=${6:--} ;; pkg) package=${7:--} ;;
    *) package=$2 ;;
    esac
    [ "$package" = - ] || missing="$missing $package"
}

# For goals that are set up on Debian and its kin only.
need_debian() {
    [ "$manager" = apt-get ] || { echo "setup: install the equivalents of: $*" >&2 && return; }
    for package; do dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing="$missing $package"; done
}

PATH=$PATH:/usr/sbin:/sbin
need cc 'gcc libc6-dev' gcc 'gcc musl-dev' gcc
need gnuplot 'gnuplot-nox fonts-dejavu-core' gnuplot 'gnuplot font-dejavu' gnuplot gnuplot gnuplot
need pkg-config pkg-config pkgconf-pkg-config pkgconf pkgconf pkgconf pkgconf
need lib:jansson libjansson-dev jansson-devel jansson-dev jansson jansson jansson
need lscpu util-linux util-linux util-linux util-linux
case $(uname -m) in x86_64 | aarch64) need dmidecode dmidecode dmidecode dmidecode dmidecode ;; esac
if [ "$(uname -sm)" = 'Linux x86_64' ]; then # for the profiler
    need header:Zydis/Zydis.h libzydis-dev zydis-devel zydis-dev zydis
    need lib:libdw libdw-dev elfutils-devel elfutils-dev libelf
    need archive:libiberty.a libiberty-dev binutils-devel binutils-dev binutils
fi
cluster_packages='slurmctld slurmd slurm-client munge openmpi-bin libopenmpi-dev'
essential=
for goal; do
    case $goal in
    test)
        need lib:check check check-devel check-dev check check check
        need jq jq jq jq jq jq jq
        need_debian clang libomp-dev g++ gfortran binutils busybox openmpi-bin libopenmpi-dev poppler-utils procps
        need node nodejs nodejs nodejs nodejs node node
        ;;
    test-platforms)
        need_debian golang-go qemu-user musl-tools gcc-11 clang-13 clang-19 llvm-19 lld-19
        need_debian gcc-aarch64-linux-gnu gcc-powerpc64le-linux-gnu gcc-riscv64-linux-gnu gcc-s390x-linux-gnu gcc-arm-linux-gnueabihf
        need_debian libc6-dev-arm64-cross libc6-dev-ppc64el-cross libc6-dev-riscv64-cross libc6-dev-s390x-cross libc6-dev-armhf-cross
        need_debian $cluster_packages
        ;;
    test-clusters) need_debian $cluster_packages ;;
    lint) need_debian clang clang-format clang-tidy shellcheck libomp-dev check libopenblas-dev ;;
    bench)
        programs=$(sed -n 's/^# Packages: //p' "$(dirname "$0")/bench/profile/tuning.sh" "$(dirname "$0")/bench/profile/unseen.sh")
        need_debian likwid libopenblas-dev jq time $programs
        ;;
    fuzz) need_debian clang libclang-rt-dev ;;
    *) continue ;;
    esac
    essential=yes
done
[ -n "$missing" ] || exit 0

echo "setup: installing$missing"
root=
[ "$(id -u)" = 0 ] || root=sudo
case $manager in
apt-get) { $root apt-get update -qq || :; } && $root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing ;;
dnf) $root dnf install -y $missing ;;
apk) $root apk add $missing ;;
pacman) $root pacman -S --noconfirm --needed $missing ;;
brew) brew install $missing ;;
pkg) $root pkg install -y $missing ;;
*) false ;;
esac && exit 0
echo "setup: could not install$missing" >&2
[ -z "$essential" ] && have cc # a run needs only the compiler
