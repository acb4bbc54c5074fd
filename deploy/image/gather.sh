#!/bin/sh
# Gathers the image's files from a Debian system, for the Dockerfile and for
# make test-image.
#
# Usage: gather.sh install PART   installs the packages that PART is taken from
#        gather.sh PART DIR       copies PART into DIR
#
# PART is base (user, certificates, /tmp) or browser (the headless shell, its
# libraries and fonts). CJK=true adds Chinese, Japanese and Korean fonts.
set -eu

fail() {
	echo "gather.sh: $*" >&2
	exit 1
}

fonts="fonts-liberation fonts-dejavu-core fonts-noto-color-emoji"
case ${CJK:-false} in
true | 1) fonts="$fonts fonts-noto-cjk" ;;
false | 0) ;;
*) fail "CJK must be true or false, not $CJK" ;;
esac

# missing prints the packages of a part that are not installed.
missing() {
	case $1 in
	base) packages=ca-certificates ;;
	browser) packages="chromium-headless-shell fontconfig $fonts" ;;
	*) fail "the part must be base or browser, not $1" ;;
	esac
	for package in $packages; do
		[ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || echo "$package"
	done
}

# copy puts the content of each file at the same path under the root.
copy() {
	for file in "$@"; do
		mkdir -p "$root$(dirname "$file")"
		cp -L --preserve=mode,timestamps "$file" "$root$file"
		copied="$copied $file $(realpath "$file")"
	done
}

# record keeps the licence and the package entry of all that was copied, where
# vulnerability scanners look for them in a distroless image.
record() {
	mkdir -p "$root/var/lib/dpkg/status.d"
	# shellcheck disable=SC2086 # No path has a space.
	for package in "$@" $(dpkg-query -S $copied 2>/dev/null | grep -v '^diversion' | sed 's/[:,].*//' | sort -u); do
		dpkg-query -s "$package" >"$root/var/lib/dpkg/status.d/$package"
		[ ! -f "/usr/share/doc/$package/copyright" ] || copy "/usr/share/doc/$package/copyright"
	done
}

gather_base() {
	copy /etc/ssl/certs/ca-certificates.crt /etc/os-release /etc/debian_version
	printf '%s\n' 'root:x:0:0::/:/sbin/nologin' 'nonroot:x:65532:65532::/tmp:/sbin/nologin' >"$root/etc/passwd"
	printf '%s\n' 'root:x:0:' 'nonroot:x:65532:' >"$root/etc/group"
	echo 'hosts: files dns' >"$root/etc/nsswitch.conf"
	mkdir -p "$root/tmp" "$root/dev" "$root/proc" "$root/usr/bin"
	chmod 1777 "$root/tmp"
	record ca-certificates
}

gather_browser() {
	home=/usr/lib/chromium
	# ldd does not see what is loaded at run time: software WebGL, and NSS's modules for TLS.
	programs="$home/chromium-headless-shell $home/libEGL.so $home/libGLESv2.so $home/libvk_swiftshader.so $home/libvulkan.so.1
		$(dpkg-query -L libnss3 | grep -E '/lib(softokn3|freebl3|freeblpriv3|nssckbi)\.so$')"
	# shellcheck disable=SC2086 # No path has a space.
	libraries=$(ldd $programs)
	case $libraries in *"not found"*) fail "a library is missing: $(echo "$libraries" | grep 'not found')" ;; esac
	# shellcheck disable=SC2046,SC2086 # No path has a space.
	copy $programs $(echo "$libraries" | grep -o '/[^ ]* (0x' | cut -d' ' -f1 | sort -u) \
		$home/headless_*.pak $home/*snapshot*.bin $home/icudtl.dat $home/vk_swiftshader_icd.json \
		$(dpkg-query -L $fonts | grep -E '^/usr/share/fonts/.*\.(ttf|ttc|otf)$') /etc/fonts/fonts.conf /etc/fonts/conf.d/*.conf
	# Debian's own command is a shell script.
	mkdir -p "$root/usr/bin"
	ln -sf "$home/chromium-headless-shell" "$root/usr/bin/chromium-headless-shell"
	# Without a cache, every browser would read every font as it starts. The
	# cache holds the folders' times, which image layers round to seconds.
	find "$root/usr/share/fonts" -type d -exec touch -d @1000000000 {} +
	fc-cache --system-only --sysroot "$root"
	record
}

[ $# = 2 ] || fail "usage: gather.sh install PART, or gather.sh PART DIR"
if [ "$1" = install ]; then
	needed=$(missing "$2")
	[ -n "$needed" ] || exit 0
	apt-get update -qq
	# shellcheck disable=SC2086 # One word for each package.
	DEBIAN_FRONTEND=noninteractive exec apt-get install -y -qq --no-install-recommends $needed
fi
needed=$(missing "$1")
[ -z "$needed" ] || fail "run 'gather.sh install $1' as root first, for: $needed"
umask 022
mkdir -p "$2"
root=$(realpath "$2")
[ "$root" != / ] || fail "DIR must not be /"
copied=
"gather_$1"
