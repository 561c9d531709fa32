#!/usr/bin/env bash
# Install Phylo afresh and use it as a new user would: away from the checkout, offline, and with no
# right to write to the installation. Needs Linux and uv.
#
#   packaging/check.sh wheel     built from the sdist, so that both are checked
#   packaging/check.sh git       the last commit, by its URL
#   packaging/check.sh bundle    dist/phylo, as packaging/bundle/build.py left it
set -euo pipefail
project=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'jobs -p | xargs -r kill; folders u+w; rm -rf "$scratch"' EXIT
cd "$scratch"
mkdir installed home

folders() { find "$scratch/installed" -type d -exec chmod "$1" {} +; }

install() {
    uv venv --quiet installed
    uv pip install --quiet --python installed --constraint "$project/packaging/constraints.txt" "$1"
    program=$scratch/installed/bin/phylo
}

case ${1-} in
wheel) uv build --quiet --out-dir built "$project"; install built/*.whl ;;
git) install "git+file://$project" ;;
bundle) cp -a "$project/dist/phylo/." installed; program=$scratch/installed/phylo ;;
*) echo "usage: $0 wheel|git|bundle" >&2 && exit 2 ;;
esac
folders a-w

# Without its capabilities, even root obeys the permissions.
confined=(unshare --map-root-user --net setpriv --bounding-set=-all env --ignore-environment)
confined+=(PYTHONPYCACHEPREFIX="$scratch/bytecode")
phylo=("${confined[@]}" HOME="$scratch/home" QT_QPA_PLATFORM=offscreen "$program")
homeless=("${confined[@]}" HOME=/dev/null "$program")
data=home/.local/share/Phylo/Phylo

"${phylo[@]}" demo &
until cp $data/Unsaved/*.phylo demo.phylo 2>/dev/null && "${phylo[@]}" verify demo.phylo 2>/dev/null; do
    kill -0 $!
    ((SECONDS < 300)) || { echo "The demo did not finish" >&2 && exit 1; }
    sleep 2
done
kill $!
wait $!

"${phylo[@]}" analyze $data/Sample --case sample.phylo --json result.json --pdf report.pdf >/dev/null
grep -q '"astronaut-repost.jpg": "astronaut-meme.jpg"' result.json
grep -aq Inter-SemiBold report.pdf
"${phylo[@]}" index $data/Sample --library sample.phylolib
"${phylo[@]}" search $data/Sample/cat.jpg --library sample.phylolib | grep cat-vivid.jpg
"${homeless[@]}" analyze $data/Sample/cat* --method paper --pdf homeless.pdf >/dev/null
echo "Phylo works, installed from the $1"
