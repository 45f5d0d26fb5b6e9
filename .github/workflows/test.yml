# Docker answers on these runners, so the suite's Neo4j is a container. The tests of the managed
# server itself use the two Java runtimes.
name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        include:
          - { neo4j: "5.26.30", python: "3.11" }
          - { neo4j: "2026.10.2", python: "3.13" }
    env:
      CLEW_TEST_RELEASE: ${{ matrix.neo4j }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: |
            17
            21
      - run: docker info
      - run: .ci/run
