#!/bin/sh
# Installs the provider builds that the probe's tests run, from conda-forge. Needs micromamba.
#   scripts/facts/install-test-providers.sh DIR
#   TFLOCKGUARD_TEST_PROVIDERS=DIR npm test
set -eu

mkdir -p "${1:?usage: $0 DIR}"
directory=$(cd "$1" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

for build in tls=3.1.0 tls=4.0.4 kubernetes=1.13.3 kubernetes=2.0.3 helm=3.0.2; do
  name="terraform-provider-${build%=*}"
  target="$directory/${name}_v${build#*=}"
  [ -x "$target" ] && continue
  micromamba create --quiet --yes --no-deps --override-channels -c conda-forge \
    --prefix "$scratch/$build" "$name==${build#*=}"
  cp "$(find "$scratch/$build" -type f -name "$name*" -size +1024k)" "$target.part"
  mv "$target.part" "$target"
done
