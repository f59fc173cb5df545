#!/usr/bin/env bash
# Builds the manual and the C++ reference into one site, build/site, and fails on any warning.
# On Debian it installs Doxygen and MkDocs if they are missing.
set -euo pipefail
cd "$(dirname "$0")/../.."

packages=()
command -v doxygen >/dev/null || packages+=(doxygen)
python3 -c 'import ensurepip' 2>/dev/null || packages+=(python3-venv)
if ((${#packages[@]})); then
  as_root=(env DEBIAN_FRONTEND=noninteractive)
  [[ $EUID == 0 ]] || as_root=(sudo "${as_root[@]}")
  "${as_root[@]}" apt-get -qq update
  "${as_root[@]}" apt-get -qq install --no-install-recommends "${packages[@]}" >/dev/null
fi
tools=build/docs/python
if ! cmp --quiet docs/site/requirements.txt "$tools/requirements.txt"; then
  python3 -m venv --clear "$tools"
  "$tools/bin/pip" --quiet install --no-compile --requirement docs/site/requirements.txt
  cp docs/site/requirements.txt "$tools"
fi

rm -rf build/docs/reference
doxygen docs/site/Doxyfile
# The variable silences the theme's notice about its successor, which says nothing of these pages.
NO_MKDOCS_2_WARNING=1 "$tools/bin/mkdocs" build --strict --config-file docs/site/mkdocs.yml
echo "Open build/site/index.html"
