# shellcheck shell=bash
# Shared by the scripts that fill the cache.
set -euo pipefail
shopt -s inherit_errexit
PATH=$PATH:/usr/sbin
rig=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
top=$(readlink -f "$rig/../../..")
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

# The mirror that this machine's apt uses.
debian_mirror() {
	# shellcheck disable=SC2016
	apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p
}
