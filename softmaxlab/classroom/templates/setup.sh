#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the autograder's image.
set -euo pipefail
cd "$(dirname "$0")"
root=$(dirname "$PWD")

apt-get update
DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends bubblewrap python3-venv

# The image's own Python may not be the one that the zip was made with. If so, uv fetches that.
/usr/bin/python3 -m venv "$root/tools"
"$root/tools/bin/pip" install uv
export UV_PYTHON_INSTALL_DIR="$root/python" PATH="$root/tools/bin:/usr/bin:/bin"
uv venv --no-project --python "$(cat python-version)" "$root/venv"
uv pip install --python "$root/venv" --only-binary :all: --compile-bytecode --requirements requirements.txt
"$root/venv/bin/python" -m compileall -q softmaxlab
