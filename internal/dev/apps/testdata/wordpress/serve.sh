#!/bin/sh
# Installs a site in a new database and serves it at the address $1.
set -e
mkdir db
"$DEBIAN_ROOT/usr/sbin/mariadbd" --no-defaults --user="$(id -un)" --basedir="$DEBIAN_ROOT/usr" \
	--datadir="$HOME/db" --socket="$HOME/db.sock" --skip-networking --skip-grant-tables \
	--skip-innodb --default-storage-engine=MyISAM &
until [ -S db.sock ]; do
	kill -0 $!
	sleep 0.1
done
# The copy keeps its links to the scripts and libraries of other packages.
for part in wordpress javascript php; do cp -RP "$DEBIAN_ROOT/usr/share/$part" .; done
cp wp-config.php wordpress
mkdir wordpress/wp-content/mu-plugins
cp preferences.php wordpress/wp-content/mu-plugins
"$DEBIAN_ROOT/usr/bin/php8.2" seed.php
PHP_CLI_SERVER_WORKERS=3 exec "$DEBIAN_ROOT/usr/bin/php8.2" -S "$1" -t wordpress
