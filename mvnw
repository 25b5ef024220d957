#!/bin/sh
# Runs an installed Maven 3.8 or newer. Without one, downloads the pinned release below, once.
set -eu

version=3.9.11
sha512=bcfe4fe305c962ace56ac7b5fc7a08b87d5abd8b7e89027ab251069faebee516b0ded8961445d6d91ec1985dfe30f8153268843c89aa392733d1a3ec956c9978
archive=${MVNW_ARCHIVE:-https://archive.apache.org/dist/maven/maven-3/$version/binaries/apache-maven-$version-bin.tar.gz}
store=${MAVEN_USER_HOME:-$HOME/.m2}/wrapper
maven=$store/apache-maven-$version

cd "$(dirname "$0")"
if mvn -B -v 2>/dev/null | grep -Eq 'Apache Maven (3\.([89]|[1-9][0-9])|[4-9])\.'; then
  exec mvn "$@"
fi

if [ ! -x "$maven/bin/mvn" ]; then
  echo "Downloading Maven $version" >&2
  mkdir -p "$store"
  draft=$(mktemp -d "$store/download.XXXXXX")
  trap 'rm -rf "$draft"' EXIT
  # The JDK does the download, because it is the one program that is sure to be here.
  "${JAVA_HOME:+$JAVA_HOME/bin/}java" .mvn/Download.java "$archive" "$sha512" "$draft/maven.tar.gz"
  tar -xzf "$draft/maven.tar.gz" -C "$draft"
  mv "$draft/apache-maven-$version" "$maven"
  rm -rf "$draft"
fi
exec "$maven/bin/mvn" "$@"
