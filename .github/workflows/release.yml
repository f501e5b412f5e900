# A tag such as v0.2.0 makes a draft release with the program for each system, the wheels and the static site.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: 1.95.0

defaults:
  run:
    shell: bash

jobs:
  program:
    strategy:
      matrix:
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-musl }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { os: macos-15, target: aarch64-apple-darwin }
          - { os: macos-15, target: x86_64-apple-darwin }
          # With its runtime linked in, the program needs nothing that Windows lacks.
          - { os: windows-2025, target: x86_64-pc-windows-msvc, suffix: .exe, flags: -C target-feature=+crt-static }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
      SUFFIX: ${{ matrix.suffix }}
      RUSTFLAGS: ${{ matrix.flags }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target "$TARGET" --no-self-update
      - run: cargo build --locked --release -p ticklife-cli --target "$TARGET"
      - name: Run it
        if: matrix.target != 'x86_64-apple-darwin'
        run: target/"$TARGET"/release/ticklife run acorn -n 5206 --json | grep '"population":"633"'
      - name: Pack it
        run: |
          name=ticklife-$TARGET
          mkdir dist "$name"
          cp "target/$TARGET/release/ticklife$SUFFIX" README.md LICENSE-* "$name"
          if [[ $SUFFIX ]]; then 7z a "dist/$name.zip" "$name"; else tar czf "dist/$name.tar.gz" "$name"; fi
      - uses: actions/upload-artifact@v4
        with:
          name: program-${{ matrix.target }}
          path: dist

  wheel:
    strategy:
      matrix:
        include:
          - { os: ubuntu-24.04, target: x86_64, arguments: --sdist }
          - { os: ubuntu-24.04-arm, target: aarch64 }
          - { os: macos-15, target: universal2-apple-darwin }
          - { os: windows-2025, target: x64 }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          args: --release --out dist ${{ matrix.arguments }}
          manylinux: auto
          rust-toolchain: ${{ env.RUSTUP_TOOLCHAIN }}
      - name: Run it
        run: |
          python -m pip install dist/*.whl
          python -c "import ticklife; assert ticklife.load('acorn').advance(5206).population == 633"
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.target }}
          path: dist

  site:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target wasm32-unknown-unknown --no-self-update
      - run: cargo site ticklife-site && mkdir dist && zip -r dist/ticklife-site.zip ticklife-site
      - uses: actions/upload-artifact@v4
        with:
          name: site
          path: dist

  release:
    if: github.ref_type == 'tag'
    needs: [program, wheel, site]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: cd dist && sums=$(sha256sum -- *) && echo "$sums" >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --repo "$GITHUB_REPOSITORY" --notes "CHANGELOG.md says what is new."
        env:
          GH_TOKEN: ${{ github.token }}
