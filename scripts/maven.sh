#!/usr/bin/env bash
# Runs Maven on a JDK 25, finding or fetching both.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/toolchain.sh"
maven "$@"
