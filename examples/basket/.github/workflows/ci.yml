name: CI
on: pull_request

permissions:
  contents: read

jobs:
  lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: pip install -r requirements-dev.txt
      - name: Lint and type-check
        run: make lint

  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: pip install -r requirements-dev.txt
      - name: Tests
        run: pytest -q | tee test.log

  all-green:
    needs: [lint, test]
    runs-on: ubuntu-latest
    steps:
      - run: echo "Every job passed"
