# Tests and builds on all three systems. A tag such as v0.2.0 also drafts a release of the builds.
name: Test and build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # A Linux build runs on systems no older than its own, so that one is old.
        os: [windows-latest, macos-latest, macos-15-intel, ubuntu-22.04]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
          cache: pip

      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        shell: bash
        run: test "$GITHUB_REF_NAME" = "v$(python -c 'import engine.version as v; print(v.VERSION)')"

      - name: Install a screen and a Hangul font
        if: runner.os == 'Linux'
        run: .ci/apt xvfb xauth openbox xdotool x11-xserver-utils fonts-nanum
      - name: Install NSIS, and make room for the window
        if: runner.os == 'Windows'
        run: |
          choco install nsis --yes --no-progress
          Set-DisplayResolution -Width 1920 -Height 1080 -Force

      - name: Test
        run: python run.py test
      - name: Build, and check the build
        if: ${{ !cancelled() }}
        run: python run.py build
      - name: Install, upgrade and uninstall
        if: runner.os == 'Windows'
        run: .venv/Scripts/python packaging/try_installer.py

      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: dist/*
          if-no-files-found: error
          compression-level: 0
          retention-days: 7

  release:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - name: Draft a release with every download
        working-directory: dist
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum RegressionLab-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" ./* --draft --verify-tag --generate-notes
