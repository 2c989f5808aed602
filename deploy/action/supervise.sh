#!/usr/bin/env bash
# Becomes `docket run`, so that the step fails with its exit code and a cancellation reaches it.
set -euo pipefail

docket=${STEP_DOCKET:-$GITHUB_ACTION_PATH/../../docket}
# The runner does not enforce a composite action's required inputs.
: "${STEP_SCRIPT:?the input run is empty}" "${STEP_POLICY:?the input policy is empty}"

flags=()
while read -r flag; do
  flag=${flag%$'\r'}
  if [[ $flag =~ ^(--[a-z-]+)\ +(.*)$ ]]; then
    flags+=("${BASH_REMATCH[1]}=${BASH_REMATCH[2]}")
  elif [[ -n $flag ]]; then
    flags+=("$flag")
  fi
done <<<"${STEP_FLAGS:-}"

# The script goes in a file: as an argument, it and any secret pasted into it would be in the receipt.
scratch=$(mktemp -d "$RUNNER_TEMP/docket.XXXXXX")
printf '%s\n' "$STEP_SCRIPT" >"$scratch/step.sh"
echo "scratch=$scratch" >>"$GITHUB_OUTPUT"

# The step's own outputs must not name another folder for upload.
export GITHUB_OUTPUT=$scratch/outputs
unset STEP_SCRIPT
exec "$docket" run --policy="$STEP_POLICY" --docket-dir="$scratch/record" ${flags[@]+"${flags[@]}"} \
  -- bash --noprofile --norc -eo pipefail "$scratch/step.sh"
