# MCP servers, clients and the conformance suite for the tests, and two bridges for the benchmark.
tools=$PWD/.ci/tools/mcp
if [ ! -e "$tools/node/bin/node" ]; then
  micromamba create -y -q -p "$tools/node" -c conda-forge nodejs=26.10.0
fi
if [ ! -e "$tools/installed" ]; then
  PATH=$tools/node/bin:$PATH npm install --prefix "$tools" --ignore-scripts --no-audit --no-fund --save-exact \
    @modelcontextprotocol/conformance@0.2.0-alpha.12 \
    @modelcontextprotocol/inspector@2.19.0 \
    @modelcontextprotocol/server-everything@2026.8.31 \
    @modelcontextprotocol/server-filesystem@2026.8.31 \
    mcp-proxy@6.11.8 supergateway@4.0.0
  touch "$tools/installed"
fi
