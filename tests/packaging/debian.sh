#!/usr/bin/env bash
# usage: debian.sh package FILE.deb | debian.sh readme
# Makes a minimal Debian 12 in build/debian, and there tries the package, or the README's commands on a clone
# of this checkout's last commit. It needs root, and takes packages from where this system does.
set -euo pipefail

source=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
system=$source/build/debian

fail() {
  echo "debian: $1" >&2
  exit 1
}

# Its mounts and processes end with the command.
inside() {
  # shellcheck disable=SC2016
  unshare --mount --pid --fork --kill-child sh -ec 'mount -t proc proc "$0/proc"; exec chroot "$0" "$@"' "$system" \
    env -i PATH=/usr/sbin:/usr/bin:/sbin:/bin LANG=C.UTF-8 DEBIAN_FRONTEND=noninteractive "$@"
}

as_user() {
  inside runuser --user engineer -- env --chdir=/home/engineer "$@"
}

add_packages() {
  inside apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

make_system() {
  local mirror
  # shellcheck disable=SC2016
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Codename: bookworm' | sed -n 1p)
  [[ -n $mirror ]] || fail "apt knows no mirror of Debian 12. Run apt-get update."
  rm -rf --one-file-system "$system"
  debootstrap --variant=minbase --include=ca-certificates bookworm "$system" "$mirror" >/dev/null
  cp /etc/hosts "$system/etc/"
  inside useradd --create-home engineer
}

# Waits for the first start's example to have its two runs, in a window that is on the screen.
opens_the_window() {
  local cli=$1
  shift
  # shellcheck disable=SC2016
  as_user xvfb-run '--server-args=-screen 0 1366x768x24' bash -ec '
    "$@" &
    project=~/.local/share/twinbench/twinbench/pendulum.twinbench
    until xwininfo -root -tree | grep -q Twinbench && "$0" show 2 --project "$project" &>/dev/null; do
      kill -0 $!
      sleep 2
    done
    sleep 5
    xwd -root -out window.xwd
    kill $!
    "$0" rerun 1 --project "$project"' "$cli" "$@"
}

try_package() {
  cp "$1" "$system/tmp/twinbench.deb"
  add_packages /tmp/twinbench.deb
  as_user twinbench-cli example arm --project arm.twinbench
  as_user twinbench-cli report --project arm.twinbench --out arm.pdf
  as_user twinbench-cli export-twin pulse115 --out twin
  add_packages xvfb xauth x11-utils x11-apps
  opens_the_window twinbench-cli twinbench
}

try_readme() {
  add_packages git sudo
  echo 'engineer ALL=(ALL) NOPASSWD: ALL' >"$system/etc/sudoers.d/engineer"
  git clone --quiet --bare "$source" "$system/srv/twinbench.git"
  # This build's MuJoCo stands in for the download, and its compiler cache saves time.
  cp -a "$source/build/mujoco" "$system/srv/mujoco"
  mkdir "$system/home/engineer/.cache"
  cp -a "$(ccache --get-config cache_dir)" "$system/home/engineer/.cache/ccache"
  inside chown -R engineer /srv/twinbench.git /home/engineer
  as_user git clone --quiet file:///srv/twinbench.git
  as_user TWINBENCH_MUJOCO=/srv/mujoco twinbench/dev test "$@"
  add_packages x11-utils x11-apps
  opens_the_window twinbench/build/release/bin/twinbench-cli twinbench/dev run
}

((EUID == 0)) || fail "it needs root."
case ${1:-} in
  package | readme) ;;
  *) fail "say 'package FILE.deb' or 'readme'." ;;
esac
make_system
"try_$1" "${@:2}"
echo "It works on a minimal Debian 12. The window's picture is $system/home/engineer/window.xwd."
