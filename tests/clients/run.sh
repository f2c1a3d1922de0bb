#!/usr/bin/env bash
# Runs the real coding clients against a scripted model, in a network that has only loopback.
# Needs Linux with `unshare` and `ip`. Arguments go to vitest.
set -euo pipefail
cd "$(dirname "$0")/../.."

PACKAGES=(
  @anthropic-ai/claude-code@2.1.358
  @openai/codex@0.177.3
  @google/gemini-cli@0.72.0
  @github/copilot@1.0.102
  opencode-ai@1.19.5
)
export REAL_CLIENTS_DIR=${REAL_CLIENTS_DIR:-${TMPDIR:-/tmp}/real-clients}

version_of() {
  node -p 'require(process.argv[1]).version' "$REAL_CLIENTS_DIR/node_modules/$1/package.json" 2>/dev/null || true
}

# Well over a gigabyte, so they stay out of the project's own dependencies.
for package in "${PACKAGES[@]}"; do
  if [ "$(version_of "${package%@*}")" != "${package##*@}" ]; then
    npm install --prefix "$REAL_CLIENTS_DIR" --save-exact --no-audit --no-fund --loglevel=error "${PACKAGES[@]}"
  fi
done

# The test of the hook's command line in PowerShell skips without it.
export POWERSHELL_DIR=${POWERSHELL_DIR:-${TMPDIR:-/tmp}/powershell}
if ! command -v pwsh >/dev/null && [ ! -x "$POWERSHELL_DIR/bin/pwsh" ] && command -v micromamba >/dev/null; then
  micromamba create --quiet --yes --prefix "$POWERSHELL_DIR" --channel conda-forge powershell
fi
PATH="$PATH:$POWERSHELL_DIR/bin"

npm run --silent build

namespace=(unshare --net)
tests=(npx vitest run --project clients "$@")
if [ "$(id -u)" != 0 ]; then
  # Root in a user namespace for as long as it takes to bring loopback up.
  namespace+=(--map-root-user)
  tests=(unshare --map-user="$(id -u)" --map-group="$(id -g)" "${tests[@]}")
fi
if ! "${namespace[@]}" true; then
  echo "These tests need a network namespace, and this machine does not allow one. Nothing was run." >&2
  exit 2
fi
exec "${namespace[@]}" bash -c 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"' isolated "${tests[@]}"
