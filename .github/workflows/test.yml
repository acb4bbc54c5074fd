name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:
  # New vulnerabilities are published without a commit of ours.
  schedule:
    - cron: "17 5 * * 1"

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    # Debian packages Chromium, its headless shell and the manual that the tests read.
    container:
      image: golang:1.26-bookworm
      options: --init
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run
      - run: make build

  vulnerabilities:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with: { go-version: "1.26", check-latest: true }
      - run: go run golang.org/x/vuln/cmd/govulncheck@latest ./...

  image:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - run: docker build --build-arg "COMMIT=${GITHUB_SHA::12}" --tag axwright .
      - run: docker build --target browserless .
      - run: docker run --rm --read-only --tmpfs /tmp --cap-drop ALL axwright doctor
      - name: Wait for the image's own health check
        run: |
          docker run --detach --name axwright --read-only --tmpfs /tmp --cap-drop ALL \
            --env "AXWRIGHT_AUTH_TOKEN=$(openssl rand -hex 24)" axwright
          for _ in $(seq 60); do
            [ "$(docker inspect --format '{{.State.Health.Status}}' axwright)" = healthy ] && exit 0
            sleep 2
          done
          docker logs axwright
          exit 1
