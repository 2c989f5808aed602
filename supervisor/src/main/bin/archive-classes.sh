# shellcheck shell=sh
# Usage: archive-classes.sh JAVA JAR ARCHIVE. Makes the class archive, in a folder that is also its lock.
set -eu
umask 077
work=$3.making
mkdir -p "${3%/*}"
find "${3%/*}" -name '*.making' -prune -mmin +10 -exec rm -rf {} +
mkdir "$work"
trap 'rm -rf "$work"' EXIT

alone() {
  env -i HOME="$work" PATH="$PATH" LC_ALL=C.UTF-8 nice "$@"
}

# An empty archive stands for "this Java cannot", so that it is not tried on every start.
{
  alone "$1" -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:DumpLoadedClassList="$work/list" -jar "$2" rehearse &&
    alone "$1" -Xshare:dump -XX:SharedClassListFile="$work/list" -XX:SharedArchiveFile="$work/new" -cp "$2"
} || { rm -f "$work/new" && : >"$work/new"; }
mv -f "$work/new" "$3"

# The three newest are kept.
cd "${3%/*}"
# shellcheck disable=SC2012
ls -t -- *.jsa | tail -n +4 | xargs rm -f
