# The tools that check deploy/.
[ -x .ci/tools/deploy/bin/helm ] ||
  micromamba create -y -q -p "$PWD/.ci/tools/deploy" -c conda-forge \
    kubernetes-helm=4.2.0 docker-compose=5.5.1 actionlint=1.7.12
