name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    uses: ./.github/workflows/test.yml

  library:
    strategy:
      matrix:
        include:
          - { os: ubuntu-24.04, file: libns_backpack.linux.x86_64.so }
          - { os: ubuntu-24.04-arm, file: libns_backpack.linux.arm64.so }
          - { os: windows-latest, file: ns_backpack.windows.x86_64.dll }
          - { os: macos-latest, file: libns_backpack.macos.dylib }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      FILE: ${{ matrix.file }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup update stable --no-self-update
      # A library needs the glibc that it was linked against. AlmaLinux 8 has Godot's, 2.28.
      - if: runner.os == 'Linux'
        run: |
          docker run --rm --volume "$PWD:/src" --volume "$(rustc --print sysroot):/rust:ro" --workdir /src \
            almalinux:8 sh -c 'dnf install -y gcc &&
              PATH=/rust/bin:$PATH cargo build --locked --release --package ns-backpack-godot'
          cp target/release/libns_backpack.so "$FILE"
      # .cargo/config.toml links the C runtime statically.
      - if: runner.os == 'Windows'
        run: |
          cargo build --locked --release --package ns-backpack-godot
          cp target/release/ns_backpack.dll "$FILE"
      - if: runner.os == 'macOS'
        run: |
          for target in aarch64-apple-darwin x86_64-apple-darwin; do
            rustup target add "$target"
            cargo build --locked --release --package ns-backpack-godot --target "$target"
          done
          lipo -create -output "$FILE" target/*-apple-darwin/release/libns_backpack.dylib
          codesign --force --sign - "$FILE"
      - uses: actions/upload-artifact@v6
        with:
          name: library-${{ matrix.os }}
          path: ${{ matrix.file }}
          if-no-files-found: error

  export-library:
    strategy:
      matrix:
        include:
          # The Ubuntu runners come with an NDK.
          - { os: ubuntu-24.04, platform: android, target: aarch64-linux-android }
          - { os: macos-latest, platform: ios, target: aarch64-apple-ios }
          - { os: ubuntu-24.04, platform: web, target: wasm32-unknown-emscripten }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      # Pinned, because the web needs unstable options, which change between versions.
      - run: |
          rustup toolchain install 1.95 --no-self-update --component rust-src --target ${{ matrix.target }}
          rustup default 1.95
      - if: matrix.platform == 'web'
        run: |
          git clone --depth 1 --branch 4.0.9 https://github.com/emscripten-core/emsdk "$RUNNER_TEMP/emsdk"
          "$RUNNER_TEMP/emsdk/emsdk" install 4.0.9
          "$RUNNER_TEMP/emsdk/emsdk" activate 4.0.9
          echo "$RUNNER_TEMP/emsdk/upstream/emscripten" >> "$GITHUB_PATH"
          printf '%s\n' RUSTC_BOOTSTRAP=1 NS_BACKPACK_NIGHTLY_CARGO=cargo >> "$GITHUB_ENV"
      - run: cargo xtask package --platform ${{ matrix.platform }}
      - uses: actions/upload-artifact@v6
        with:
          name: library-${{ matrix.platform }}
          path: addons/ns_backpack/bin/*.${{ matrix.platform }}.*
          if-no-files-found: error

  zip:
    needs: [library, export-library]
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
      - run: rustup update stable --no-self-update
      - uses: actions/download-artifact@v7
        with:
          pattern: library-*
          merge-multiple: true
          path: target/libraries
      - run: cargo xtask package --libraries target/libraries --complete
      - uses: actions/upload-artifact@v6
        with:
          name: zip
          path: target/dist/*.zip
          if-no-files-found: error

  install:
    needs: zip
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, windows-latest, macos-latest]
        godot: ["4.4.1", newest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - run: rustup update stable --no-self-update
      - uses: ./.github/actions/choose-godot
        with:
          version: ${{ matrix.godot }}
      - uses: actions/download-artifact@v7
        with:
          name: zip
          path: dist
      - run: cargo xtask test --only package --zip dist/*.zip

  draft:
    if: github.ref_type == 'tag'
    needs: [test, install]
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: zip
      # There is no such file unless the tag names the version that was built.
      - run: gh release create "$GITHUB_REF_NAME" "ns_backpack-${GITHUB_REF_NAME#v}.zip" --draft --verify-tag
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
