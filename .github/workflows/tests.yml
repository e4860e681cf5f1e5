name: tests
on: [push, pull_request]
permissions:
  contents: read
jobs:
  debian:
    runs-on: ubuntu-latest
    container: python:3.14-bookworm
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: bash .ci/run
  systems:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.14", "3.15"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - name: Keep line ends as they are committed
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - name: Make a second drive
        if: runner.os == 'macOS'
        run: |
          hdiutil create -size 1g -fs APFS -volname Other -attach "$RUNNER_TEMP/other.dmg"
          echo "TEST_OTHER_DRIVE=/Volumes/Other" >>"$GITHUB_ENV"
      - name: Use the runner's second drive
        if: runner.os == 'Windows'
        run: echo "TEST_OTHER_DRIVE=$RUNNER_TEMP" >>"$GITHUB_ENV"
      - run: python -m pip install -e ".[test]"
      - run: python -m pytest -n auto -rs
