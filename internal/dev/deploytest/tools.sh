#!/bin/sh
# Puts the programs that make test-deploy runs in DIR/bin. It starts no service.
#
# Usage: sh tools.sh DIR
set -eu

if ! command -v micromamba >/dev/null || ! command -v apt-get >/dev/null; then
	echo "This needs Debian and micromamba. Or put haproxy, promtool, kube-apiserver, kubectl, etcd," \
		"docker-compose, actionlint, shellcheck and xmllint on PATH, and run: go test -tags deploy -run TestDeploy ./internal/dev/deploytest" >&2
	exit 1
fi
mkdir -p "$(dirname "$1")"
dir=$(realpath "$1")
micromamba create --quiet --yes --prefix "$dir" --channel conda-forge \
	kubernetes-server=1.34 kubernetes-client=1.34 etcd docker-compose actionlint shellcheck libxml2

# conda-forge's Prometheus lacks promtool, and installing Debian's would start a server.
cd "$dir"
apt-get download -qq prometheus
dpkg-deb --fsys-tarfile prometheus_*.deb | tar -xO ./usr/bin/promtool >promtool
rm prometheus_*.deb
chmod +x promtool
mv promtool bin/
