# Node for the JavaScript verifier, and a browser for the pages.
if ! command -v chromium >/dev/null || ! command -v node >/dev/null; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq chromium $(command -v node >/dev/null || echo nodejs)
fi
