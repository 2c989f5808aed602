# shellcheck shell=sh
# Replaces the calling script with a JVM that runs $DOCKET_JAR on the script's arguments.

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
  # Less inlining brings the gateway to full speed three times sooner, in 30 MiB less memory.
  run | serve | mcp | chaos)
    tuning='-Xmn12m -Xms48m -XX:FreqInlineSize=50 -XX:InlineSmallCode=700 -XX:MaxInlineLevel=8'
    ;;
  *) tuning='-Xmn48m -Xms96m' ;;
esac

# An archive of parsed classes halves the start-up. There is one for each build of the jar and of
# Java, made in the background on first use. A JVM ignores one that does not fit.
# shellcheck disable=SC2012
docket_classes=${DOCKET_HOME:-${HOME:-/nonexistent}/.docket}/classes/$(ls -lLid "$DOCKET_JAR" "$java" | cksum | tr ' ' -).jsa
set -- -jar "$DOCKET_JAR" "$@"
if [ -n "${DOCKET_NO_CLASS_ARCHIVE+set}" ]; then
  :
elif [ -s "$docket_classes" ]; then
  set -- -XX:SharedArchiveFile="$docket_classes" "$@"
elif [ ! -e "$docket_classes" ] && [ -d "${DOCKET_HOME:-${HOME:-}}" ]; then
  (env -i PATH="$PATH" LC_ALL=C.UTF-8 "$java" -XX:TieredStopAtLevel=1 -jar "$DOCKET_JAR" rehearse "$docket_classes" &) \
    </dev/null >/dev/null 2>&1
fi

# The JVM's own warnings would go to standard output, which belongs to the supervised command.
# shellcheck disable=SC2086
exec "$java" -XX:+UseSerialGC -XX:-UsePerfData $tuning -Xlog:disable \
  -Ddocket.launcher="$0" "$@"
