#!/usr/bin/env bash
# Copies the ledgers and receipts, and nothing else, and fails unless that copy verifies.
set -euo pipefail

docket=${STEP_DOCKET:-$GITHUB_ACTION_PATH/../../docket}
record=$STEP_SCRATCH/record
if [[ ! -d $record/runs ]]; then
  echo "::error::Docket left no ledger"
  exit 1
fi

status=0
"$docket" recover --docket-dir="$record" || status=1

evidence=$(mktemp -d "$RUNNER_TEMP/docket-evidence.XXXXXX")
mkdir "$evidence/runs" "$evidence/receipts"
for file in "$record"/runs/* "$record"/receipts/*; do
  name=${file#"$record"/}
  if [[ -f $file && ! -L $file && $name =~ ^(runs/[0-9a-f]{12}\.jsonl|receipts/DKT-[0-9]{8}-[0-9A-F]{6}\.receipt\.json)$ ]]; then
    cp "$file" "$evidence/$name"
  fi
done
echo "evidence=$evidence" >>"$GITHUB_OUTPUT"

# A receipt without its ledger passes `docket verify`, on fewer checks.
ledgers=("$evidence"/runs/*) receipts=("$evidence"/receipts/*)
[[ -f ${ledgers[0]} && ${#ledgers[@]} -eq ${#receipts[@]} ]] || status=1
"$docket" verify ${STEP_PUBLIC_KEY:+"--public-key=$STEP_PUBLIC_KEY"} "$evidence" || status=1
if [[ $status -ne 0 ]]; then
  echo "::error::Docket's receipts and ledgers do not verify"
fi
exit "$status"
