# Prometheus's own checker of metrics, out of Debian's package and without its service.
if [ ! -x .ci/tools/promtool ]; then
  apt-get update -qq
  scratch=$(mktemp -d)
  (cd "$scratch" && apt-get download -qq prometheus && dpkg -x prometheus_*.deb .)
  cp "$scratch/usr/bin/promtool" .ci/tools/
  rm -rf "$scratch"
fi
