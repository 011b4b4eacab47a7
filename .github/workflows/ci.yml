name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true
jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    env:
      # Ubuntu gives a sandbox only to a browser that came in a package, as the runner's Chrome did.
      CREW_RECORDER_BROWSER: google-chrome
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - name: Install Python's SDKs for the proxy's tests
        run: |
          python3 -m venv "$RUNNER_TEMP/sdks"
          "$RUNNER_TEMP/sdks/bin/pip" install --quiet openai anthropic
          echo "SDK_PYTHON=$RUNNER_TEMP/sdks/bin/python" >> "$GITHUB_ENV"
      - run: .ci/run
