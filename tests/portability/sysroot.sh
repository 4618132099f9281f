#!/bin/sh
# Unpacks the headers and libraries of another architecture into FOLDER. apt keeps its lists in a
# folder of its own for this, so the machine's packages are left alone and root is not needed.
# Usage: sysroot.sh ARCHITECTURE FOLDER PACKAGE...
set -eu
architecture=$1
folder=$2
shift 2

mkdir -p "$(dirname "$folder")"
work=$(mktemp -d "$folder.XXXXXX")
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir -p lists/partial archives/partial all root/usr/share
: >status

private_apt() {
	apt-get -qq -o APT::Architecture="$architecture" -o APT::Architectures="$architecture" \
		-o Dir::State="$work" -o Dir::State::status="$work/status" -o Dir::Cache="$work" \
		-o APT::Sandbox::User="$(id -un)" "$@"
}

private_apt update
private_apt install --download-only --no-install-recommends "$@"
for package in archives/*.deb; do
	dpkg-deb -x "$package" all
done

# qemu-user prefers a file in the sysroot to the machine's own, so fonts and settings stay out.
mv all/usr/include all/usr/lib root/usr
mv all/usr/share/pkgconfig root/usr/share
[ ! -d all/lib ] || cp -a all/lib root/usr
ln -s usr/lib root/lib
find root -type l -lname '/*' | while read -r link; do
	ln -sfnr "root$(readlink "$link")" "$link"
done
mv -T root "$folder"
