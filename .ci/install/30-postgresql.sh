# Debian's PostgreSQL, without a cluster of its own: the tests of budget pools start theirs on loopback.
if ! compgen -G '/usr/lib/postgresql/*/bin/postgres' >/dev/null; then
  export DEBIAN_FRONTEND=noninteractive
  apt-get update -qq
  apt-get install -y -qq postgresql-common
  mkdir -p /etc/postgresql-common/createcluster.d
  echo 'create_main_cluster = false' >/etc/postgresql-common/createcluster.d/docket.conf
  apt-get install -y -qq postgresql
fi
