name: Docket
description: Run a step under a Docket policy, verify its receipt, and upload the evidence
inputs:
  run:
    description: The step's Bash script
    required: true
  policy:
    description: The policy file, relative to the working directory
    required: true
  flags:
    description: Further flags of `docket run`, one to a line, such as --max-usd=5
    default: ""
  working-directory:
    description: Where the step runs
    default: .
  public-key:
    description: An Ed25519 public key that must have signed every receipt
    default: ""
  artifact:
    description: The name of the uploaded artifact, unique within the workflow run
    default: docket-evidence
  docket:
    description: An installed `docket`. Without one, the action's own checkout is built with Maven
    default: ""
outputs:
  evidence:
    description: The folder with the ledgers and receipts
    value: ${{ steps.collect.outputs.evidence }}
runs:
  using: composite
  steps:
    - id: supervise
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        STEP_SCRIPT: ${{ inputs.run }}
        STEP_POLICY: ${{ inputs.policy }}
        STEP_FLAGS: ${{ inputs.flags }}
        STEP_DOCKET: ${{ inputs.docket }}
      run: exec bash "$GITHUB_ACTION_PATH/supervise.sh"
    - id: collect
      if: always() && steps.supervise.outputs.scratch != ''
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        STEP_SCRATCH: ${{ steps.supervise.outputs.scratch }}
        STEP_PUBLIC_KEY: ${{ inputs.public-key }}
        STEP_DOCKET: ${{ inputs.docket }}
      run: exec bash "$GITHUB_ACTION_PATH/collect.sh"
    - if: always() && steps.collect.outputs.evidence != ''
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.artifact }}
        path: ${{ steps.collect.outputs.evidence }}
