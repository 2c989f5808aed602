#!/usr/bin/env bash
# Installs what the benchmarks compare with and drive by, on top of what the tests need.
set -euo pipefail
cd "$(dirname "$0")/.."
mkdir -p .ci/tools
for step in .ci/install/*.sh; do
  bash -euo pipefail "$step"
done

if ! dpkg -s nginx-light wrk >/dev/null 2>&1; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq nginx-light wrk
fi

# With later releases of its HTTP server, Portkey answers every stream with a 500.
mkdir -p .ci/tools/portkey
cat >.ci/tools/portkey/package.json <<'JSON'
{
  "dependencies": {"@portkey-ai/gateway": "1.15.2"},
  "overrides": {"@portkey-ai/gateway": {"@hono/node-server": "1.13.8"}}
}
JSON
PATH=$PWD/.ci/tools/node22/bin:$PATH npm install --prefix .ci/tools/portkey --ignore-scripts \
  --no-audit --no-fund --loglevel=error
