# shellcheck shell=bash
# Shared by the scripts in this folder.
rig=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
# shellcheck source=packaging/cache.sh
. "$rig/../../../packaging/cache.sh"
