# From the repository's root, after `mvn package`:  docker build -f deploy/Dockerfile -t docket:VERSION .
ARG BASE=eclipse-temurin:25-jre-noble
FROM ${BASE}

# tini reaps orphans and passes TERM on. curl is for probes, since the gateway listens on loopback only.
RUN apt-get update \
 && apt-get install -y --no-install-recommends curl tini \
 && rm -rf /var/lib/apt/lists/* \
 && groupadd --gid 10001 docket \
 && useradd --uid 10001 --gid 10001 --create-home docket \
 && install -d -o 10001 -g 10001 -m 700 /evidence /work

# Name a version only if the folder holds the archives of several.
ARG VERSION=*
ADD supervisor/target/docket-${VERSION}.tar.gz /opt/
RUN ln -s /opt/docket-${VERSION}/bin/docket /usr/local/bin/docket

USER 10001:10001
WORKDIR /work
ENTRYPOINT ["tini", "--", "docket"]
CMD ["--help"]
