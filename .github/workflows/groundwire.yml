# The default branch's groundwire judges the change, which it reads from git's objects and never runs.
name: groundwire
on: pull_request_target
permissions:
  contents: read

jobs:
  diff:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - run: git fetch origin "pull/$NUMBER/head"
        env:
          NUMBER: ${{ github.event.number }}
      - uses: ./
        with:
          head: ${{ github.event.pull_request.head.sha }}
