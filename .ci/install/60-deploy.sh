# The tools that check deploy/, and the init that its image installs.
[ -x .ci/tools/deploy/bin/helm ] ||
  micromamba create -y -q -p "$PWD/.ci/tools/deploy" -c conda-forge \
    kubernetes-helm=4.2.0 docker-compose=5.5.1 actionlint=1.7.12

# Debian's build can reap without being the first process; conda-forge's cannot.
if [ ! -x .ci/tools/deploy/bin/tini ]; then
  apt-get update -qq
  scratch=$(mktemp -d)
  (cd "$scratch" && apt-get download -qq tini && dpkg -x tini_*.deb .)
  cp "$scratch/usr/bin/tini" .ci/tools/deploy/bin/
  rm -rf "$scratch"
fi
