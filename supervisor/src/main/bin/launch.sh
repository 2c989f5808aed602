# shellcheck shell=sh
# Replaces the calling script with a JVM that runs $DOCKET_JAR on the script's arguments.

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

# The JVM's own warnings would go to standard output, which belongs to the supervised command.
# shellcheck disable=SC2086
exec "${JAVA_HOME:+$JAVA_HOME/bin/}java" -XX:+UseSerialGC -XX:-UsePerfData $tuning \
  -Xlog:disable -jar "$DOCKET_JAR" "$@"
