name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  lint:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      # Pinned, because each version lints and formats a little differently.
      - run: |
          rustup toolchain install 1.95 --profile minimal --no-self-update --component clippy,rustfmt
          rustup default 1.95
          pipx install gdtoolkit==4.5.0
      - uses: Swatinem/rust-cache@v2
      - run: cargo xtask lint
      - run: |
          for target in aarch64-linux-android aarch64-apple-ios; do
            rustup target add "$target"
            cargo clippy --package ns-backpack-godot --target "$target" -- -D warnings
          done

  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
        # The headless import of 4.4.0 logs errors (godot#103398).
        godot: ["4.4.1", newest]
        include:
          - { godot: "4.4.1", rust: "1.94" }
          - { godot: newest, rust: stable }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - run: |
          rustup toolchain install ${{ matrix.rust }} --profile minimal --no-self-update
          rustup default ${{ matrix.rust }}
      - uses: Swatinem/rust-cache@v2
      - uses: ./.github/actions/choose-godot
        with:
          version: ${{ matrix.godot }}
      # The Linux and Windows runners come with PostgreSQL's programs.
      - if: runner.os == 'Windows'
        run: echo "POSTGRES_BIN=$PGBIN" >> "$GITHUB_ENV"
      - if: runner.os == 'macOS'
        run: |
          brew install postgresql@17
          echo "POSTGRES_BIN=$(brew --prefix postgresql@17)/bin" >> "$GITHUB_ENV"
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y xvfb libgl1 libgl1-mesa-dri libxcursor1 libxi6 libxinerama1 libxkbcommon0 libxrandr2
          cargo xtask test
      # The editor's tests need OpenGL 3.3, which only the Linux runners are given here.
      - if: runner.os != 'Linux'
        run: cargo xtask test --skip editor

  clone:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - run: rustup update stable --no-self-update
      - run: cargo xtask test --only clone
