name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    # The tests compare with Debian's Golly and drive Debian's Chromium; Ubuntu has the latter only as a snap.
    # The compiler is fixed, so that a new lint cannot fail a change that has nothing to do with it.
    container: rust:1.95.0-bookworm
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      # Debian's own Node is version 18, which is too old for the browser tests.
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: .ci/run
