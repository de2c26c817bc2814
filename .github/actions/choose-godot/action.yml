name: Choose Godot
description: Has cargo xtask use an official release of Godot, and keeps it between runs.
inputs:
  version:
    description: A number such as 4.4.1, or "newest" for the highest stable 4.x.
    required: true
runs:
  using: composite
  steps:
    - shell: bash
      env:
        GH_TOKEN: ${{ github.token }}
        VERSION: ${{ inputs.version }}
      run: |
        if [[ $VERSION == newest ]]; then
          VERSION=$(gh release list --repo godotengine/godot --json tagName --jq '
            [.[].tagName | select(test("^4[.0-9]+-stable$")) | rtrimstr("-stable")]
            | max_by(split(".") | map(tonumber))')
        fi
        echo "GODOT_VERSION=${VERSION:?no release was found}" >> "$GITHUB_ENV"
        echo "NS_BACKPACK_CACHE=$RUNNER_TEMP/godot" >> "$GITHUB_ENV"
    - uses: actions/cache@v5
      with:
        path: ${{ env.NS_BACKPACK_CACHE }}
        key: godot-${{ env.GODOT_VERSION }}-${{ runner.os }}-${{ runner.arch }}-${{ github.job }}
