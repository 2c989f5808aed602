# Pinned builds of the coding agents, the Node that they need, and an independent price calculator.
tools=$PWD/.ci/tools
[ -x "$tools/node22/bin/node" ] || micromamba create -y -q -p "$tools/node22" -c conda-forge nodejs=22
if ! cmp -s .ci/agents/package.json "$tools/agents/installed.json"; then
  mkdir -p "$tools/agents"
  cp .ci/agents/package.json "$tools/agents/"
  (cd "$tools/agents" && PATH=$tools/node22/bin:$PATH npm install --no-audit --no-fund --loglevel=error)
  cp .ci/agents/package.json "$tools/agents/installed.json"
fi
