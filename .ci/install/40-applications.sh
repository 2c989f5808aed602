# The applications that the Java agent is tested on, each with its own class path.
mvn -B -q -f integration-tests/applications -Pchecks -Dmaven.test.skip -Ddocket.tools="$PWD/.ci/tools" package

# A JVM that is too old for the agent, which must still start inside a run.
[ -x .ci/tools/jdk11/bin/java ] || micromamba create -y -q -p "$PWD/.ci/tools/jdk11" -c conda-forge openjdk=11
