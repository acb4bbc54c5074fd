# Copy to .github/workflows/browser-tests.yml, and set the repository variables
# AXWRIGHT_GIT_URL (where axwright's source is) and BASE_URL (your application).
name: Browser tests

on: [push, pull_request]

permissions:
  contents: read

jobs:
  scenarios:
    # This runner comes with Chrome.
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with: { go-version: "1.26", cache: false }

      - name: Install axwright
        env:
          SOURCE: ${{ vars.AXWRIGHT_GIT_URL }}
        run: |
          git clone --depth 1 "$SOURCE" "$RUNNER_TEMP/axwright"
          go -C "$RUNNER_TEMP/axwright" install ./cmd/axwright

      - run: axwright doctor

      - name: Run the scenarios
        env:
          BASE_URL: ${{ vars.BASE_URL }}
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        run: axwright test --headless --base-url "$BASE_URL" --shard "$SHARD" --retries 1 --report-dir reports scenarios

      - name: Keep the reports
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: reports-${{ matrix.shard }}
          path: reports
