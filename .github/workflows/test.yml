name: Test

on:
  push:
    branches: ['**']

permissions:
  contents: read

concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: true

jobs:
  # Every test, with every service. None may be skipped for want of one.
  debian:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    container:
      image: node:24-bookworm
      # Otherwise nothing reaps the servers that tests kill, and they seem to live on.
      options: --init
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Let the tests read the checkout, which another user owns
        run: git config --system --add safe.directory '*'
      - name: Install micromamba, which brings MySQL and actionlint
        uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: .ci/run

  # The checks, and the tests that need no more than Node and Chrome.
  desktops:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-2025, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: npm test

  launch:
    uses: ./.github/workflows/installers.yml
