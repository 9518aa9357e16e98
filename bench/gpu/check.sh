#!/usr/bin/env bash
# Every GPU test and timing. `./dev gpu-check` puts this in a folder with all that it needs but the
# driver, so that the folder can be copied to a GPU host that has no network.
#
#   check.sh                 compare with the CPU, run compute-sanitizer, print the ratios
#   check.sh --large MODEL   generate and verify one array of strength 6
set -euo pipefail
here=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
export LD_LIBRARY_PATH=$here/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Ends the check with tway's own message if there is no GPU.
"$here/tway" '2^3' --device cuda -o "$scratch/array.csv"

if [[ ${1:-} == --large ]]; then
  model=${2:?--large takes a model}
  "$here/tway" generate "$model" -t 6 --effort 0 --device cuda -o "$scratch/array.csv"
  "$here/tway" verify "$model" "$scratch/array.csv" -t 6
  exit
fi

echo "=== the same results as the CPU"
"$here/kernels_test" '*a GPU*'
"$here/algorithms_test" '*a GPU*'

tar -xzf "$here/sanitizer.tar.gz" -C "$scratch"
for tool in memcheck racecheck; do
  echo "=== compute-sanitizer: $tool"
  "$scratch/compute-sanitizer" --tool $tool --error-exitcode 1 \
    "$here/kernels_test" 'a short run of every kernel on a GPU'
done

echo "=== ratios"
"$here/gpu_ratios" "$here/ratios.model"
