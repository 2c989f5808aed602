# shellcheck shell=sh
# Replaces the calling script with a JVM that runs $DOCKET_JAR on the script's arguments.
# $DOCKET_LIB is this file's directory.

if ! java=$(command -v "${JAVA_HOME:+$JAVA_HOME/bin/}java"); then
  echo "docket: Java 17 or later is needed, on PATH or in JAVA_HOME" >&2
  exit 70
fi

# Without a UTF-8 locale, Java spoils non-ASCII arguments. The child gets the user's own back.
case ${LC_ALL:-${LC_CTYPE:-${LANG:-}}} in
  '' | C | POSIX)
    export DOCKET_USER_LC_ALL="${LC_ALL:-}" LC_ALL=C.UTF-8
    ;;
esac

case ${1:-} in
  run | serve | mcp | chaos) docket_work=serving ;;
  *) docket_work=reading ;;
esac
set -- -jar "$DOCKET_JAR" "$@"

# An archive of parsed classes halves the start-up. There is one for each build of the jar and of
# Java, which Docket makes if it is missing. A JVM ignores one that does not fit.
if [ -z "${DOCKET_NO_CLASS_ARCHIVE+set}" ] && [ -d "${DOCKET_HOME:-${HOME:-}}" ]; then
  # shellcheck disable=SC2012
  docket_build=$(ls -lLid "$DOCKET_JAR" "$java" | cksum)
  docket_classes=${DOCKET_HOME:-$HOME/.docket}/classes/${docket_build%%[!0-9]*}.jsa
  set -- -Ddocket.classes="$docket_classes" "$@"
  if [ -s "$docket_classes" ]; then
    set -- -XX:SharedArchiveFile="$docket_classes" "$@"
  fi
fi

exec "$java" "@$DOCKET_LIB/jvm/common" "@$DOCKET_LIB/jvm/$docket_work" -Ddocket.launcher="$0" "$@"
