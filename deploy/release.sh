#!/bin/sh
# Builds an archive for each target into a folder, with checksums: release.sh VERSION FOLDER OS/ARCH...
set -eu
version=$1 folder=$2
shift 2
mkdir -p "$folder"
folder=$(cd "$folder" && pwd)
cd "$(dirname "$0")/.."
staging=$(mktemp -d)
trap 'rm -rf "$staging"' EXIT

for target; do
  os=${target%/*} arch=${target#*/}
  name=pethome_${version}_${os}_$arch
  echo "$name"
  mkdir -p "$staging/$name/deploy"
  CGO_ENABLED=${CGO_ENABLED:-0} GOOS=$os GOARCH=$arch go build -trimpath \
    -ldflags "-s -w -X github.com/pet-home/pethome/internal/app.version=$version" -o "$staging/$name/" .
  cp -R README.md CHANGELOG.md schema.graphql docs "$staging/$name"
  cp deploy/*.service deploy/nginx.conf "$staging/$name/deploy"
  if [ "$os" = windows ]; then
    (cd "$staging" && zip -qr "$name.zip" "$name")
  else
    tar -czf "$staging/$name.tar.gz" -C "$staging" "$name"
  fi
  rm -r "${staging:?}/$name"
done

cd "$staging"
sum=sha256sum
command -v $sum >/dev/null || sum="shasum -a 256"
sums=$($sum pethome_*)
echo "$sums" >"pethome_${version}_checksums.txt"
mv pethome_* "$folder"
