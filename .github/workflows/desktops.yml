# A first run on the desktops that the tests cannot reach.
name: Desktops

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  first-run:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: macos-latest, browser: chrome, program: /Applications/Google Chrome.app/Contents/MacOS/Google Chrome }
          - { os: macos-latest, browser: edge, program: /Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge }
          - { os: windows-latest, browser: chrome, program: 'C:\Program Files\Google\Chrome\Application\chrome.exe' }
          - { os: windows-latest, browser: edge, program: 'C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe' }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    defaults:
      run:
        shell: bash
    env:
      BROWSER_NAME: ${{ matrix.browser }}
      TABWIRE_CHROME: ${{ matrix.program }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - name: Get Edge, where the image lacks it
        if: runner.os == 'macOS' && matrix.browser == 'edge'
        run: test -x "$TABWIRE_CHROME" || brew install --cask microsoft-edge
      - name: Build
        run: go build -o bin/ ./host/cmd/tabwire
      - name: Install
        run: bin/tabwire install --browser "$BROWSER_NAME"
      # No one is there to click "Load unpacked", so `tabwire browser` brings the extension.
      - name: Doctor
        run: |
          bin/tabwire browser --headless &
          launcher=$!
          trap 'kill "$launcher"' EXIT
          for _ in 1 2 3 4 5; do bin/tabwire doctor && exit; sleep 5; done
          exit 1
      - name: Demo
        run: go run ./host/e2e/demo "bin/tabwire$(go env GOEXE)"
      - name: A headless session
        run: bin/tabwire call browser.open && bin/tabwire call browser.close
      - name: Uninstall
        run: bin/tabwire uninstall --purge

  firefox:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: macos-latest, get: brew install --cask firefox@developer-edition }
          - { os: windows-latest, get: choco install firefox-dev --pre --no-progress }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - name: Get an edition that takes an unsigned add-on
        run: ${{ matrix.get }}
      - name: Build
        run: go build -o bin/ ./host/cmd/tabwire
      - name: Install
        run: bin/tabwire install --browser firefox
      - name: Doctor
        run: |
          bin/tabwire browser --browser firefox --headless &
          launcher=$!
          trap 'kill "$launcher"' EXIT
          for _ in 1 2 3 4 5; do bin/tabwire doctor && exit; sleep 5; done
          exit 1
      - name: Uninstall
        run: bin/tabwire uninstall
