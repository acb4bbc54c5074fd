# The suites that need more than Chrome, or more time than a pull request has.
name: Suites

on:
  schedule:
    - cron: "43 2 * * 6"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  suite:
    strategy:
      fail-fast: false
      matrix:
        target: [test-widgets, test-bundlers, compat, test-clients, test-replay, soak, test-release, test-image, test-deploy, test-apps, test-audit]
    runs-on: ubuntu-24.04
    container:
      image: golang:1.26-bookworm
      options: --init
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      # These install some of their programs from conda-forge.
      - if: contains(fromJSON('["compat", "test-deploy", "test-apps", "test-audit"]'), matrix.target)
        uses: mamba-org/setup-micromamba@v2
        with: { init-shell: none, generate-run-shell: false }
      - run: make ${{ matrix.target }}
