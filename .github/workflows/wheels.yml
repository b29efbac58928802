# Builds each system's abi3 wheel on that system, tries it there, and publishes all with the sdist for a tag.
# This workflow has not been run yet.
name: wheels

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  OLDEST_PYTHON: "3.11"
  NEWEST_PYTHON: "3.15"

jobs:
  wheel:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-15-intel, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ env.OLDEST_PYTHON }}
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --locked --out dist
          manylinux: "2014"
      - name: Run the README and the seeded games on the oldest Python
        run: python tests/install.py dist/*.whl --games ${{ matrix.os }}-oldest.txt
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ env.NEWEST_PYTHON }}
      - name: Run them on the newest Python
        run: python tests/install.py dist/*.whl --games ${{ matrix.os }}-newest.txt
      - uses: actions/upload-artifact@v4
        with:
          name: dist-${{ matrix.os }}
          path: dist
      - uses: actions/upload-artifact@v4
        with:
          name: games-${{ matrix.os }}
          path: ${{ matrix.os }}-*.txt

  same-games:
    needs: wheel
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: games-*
          merge-multiple: true
      - name: Check that every system played the same games
        run: diff --from-file ubuntu-latest-oldest.txt ./*.txt

  sdist:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ env.NEWEST_PYTHON }}
      - uses: PyO3/maturin-action@v1
        with:
          command: sdist
          args: --out dist
      - name: Build from the sdist, and run the README
        run: python tests/install.py dist/*.tar.gz
      - uses: actions/upload-artifact@v4
        with:
          name: dist-source
          path: dist

  # It needs a trusted publisher for this workflow and environment on the package index.
  publish:
    if: github.event_name == 'push' && startsWith(github.ref, 'refs/tags/v')
    needs: [same-games, sdist]
    runs-on: ubuntu-latest
    environment: release
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: dist-*
          path: dist
          merge-multiple: true
      - name: Check that the tag names this version
        run: test -f "dist/witchcore-${GITHUB_REF_NAME#v}.tar.gz"
      - uses: pypa/gh-action-pypi-publish@release/v1
