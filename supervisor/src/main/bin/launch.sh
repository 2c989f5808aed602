# shellcheck shell=sh
# Replaces the calling script with a JVM that runs $DOCKET_JAR on the script's arguments.

# Without a UTF-8 locale, Java spoils non-ASCII arguments. The child gets the user's own back.
case ${LC_ALL:-${LC_CTYPE:-${LANG:-}}} in
  '' | C | POSIX)
    export DOCKET_USER_LC_ALL="${LC_ALL:-}" LC_ALL=C.UTF-8
    ;;
esac

# Less inlining brings the gateway to full speed three times sooner, in 30 MiB less memory.
# The JVM's own warnings would go to standard output, which belongs to the supervised command.
exec "${JAVA_HOME:+$JAVA_HOME/bin/}java" -XX:+UseSerialGC -Xmn12m -Xms48m -XX:-UsePerfData \
  -XX:FreqInlineSize=50 -XX:InlineSmallCode=700 -XX:MaxInlineLevel=8 \
  -Xlog:disable -jar "$DOCKET_JAR" "$@"
