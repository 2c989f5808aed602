# Debian's packages that the tests use.
packages=(bsdutils curl git iproute2 util-linux)
if ! dpkg -s "${packages[@]}" >/dev/null 2>&1; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${packages[@]}"
fi

# The tests run the jar on JDK 25 as well as on the one that builds it.
if ! compgen -G '/usr/lib/jvm/*-25-*/bin/java' >/dev/null && [ ! -e .ci/tools/jdk25 ]; then
  micromamba create -y -q -p "$PWD/.ci/tools/jdk25" -c conda-forge openjdk=25
fi
