name: Agent
on: workflow_dispatch
permissions:
  contents: read
jobs:
  agent:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: "25"
      # From another repository: OWNER/REPOSITORY/deploy/action@COMMIT
      - uses: ./deploy/action
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
        with:
          policy: deploy/policy.toml
          flags: --max-usd=5
          run: python agent.py
