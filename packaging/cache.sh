# shellcheck shell=bash
# Shared by the scripts that fill the cache.
set -euo pipefail
shopt -s inherit_errexit
PATH=$PATH:/usr/sbin
top=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
cache=${XDG_CACHE_HOME:-$HOME/.cache}/beamd
# shellcheck disable=SC2034
host_suite=$(sed -n "s/^VERSION_CODENAME=//p" /etc/os-release)
mkdir -p "$cache"

# cached NAME KEY FUNCTION: prints the path of a cache entry, which FUNCTION fills on first use.
# KEY is whatever the entry is made from, so checkouts that differ never share one.
cached() {
	local entry
	entry=$cache/$1-$(md5sum <<<"$2" | cut -c1-8)
	(
		flock 9
		[ ! -e "$entry.done" ] || exit 0
		echo "Making $entry" >&2
		"$3" "$entry" >&2 9>&-
		touch "$entry.done"
	) 9>"$entry.lock"
	echo "$entry"
}

as_root() {
	if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

packages() {
	"$top/packaging/install-packages" --list "$@"
}

# debian_mirror LABEL: the mirror that this machine's apt uses, for Debian or Debian-Security.
debian_mirror() {
	# shellcheck disable=SC2016
	apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' "Label: $1" | sed -n 1p
}

# extract_debian FOLDER ARCH SUITE PACKAGES [SOURCE]: unpacks packages and what they depend on,
# and runs none of their scripts. PACKAGES are separated by commas.
extract_debian() {
	rm -rf "$1"
	mmdebstrap --quiet --mode=chrootless --variant=extract --arch="$2" --include="$4" \
		"$3" "$1" "deb $(debian_mirror Debian) $3 main" "${@:5}"
	[ -e "$1/lib" ] || ln -s usr/lib "$1/lib"
}
