# Publishing the release v1.4.2 moves the tag v1 to it, which is what `uses: …@v1` follows.
name: Release

on:
  release:
    types: [released]

permissions:
  contents: read

concurrency: release

jobs:
  verify:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - name: Check that the tag is the package's version
        run: |
          expected="v$(node -p 'require("./package.json").version')"
          if [ "$GITHUB_REF_NAME" != "$expected" ]; then
            echo "::error::The tag is $GITHUB_REF_NAME, but package.json says $expected. Make them agree and release again."
            exit 1
          fi
      - run: npm ci
      - run: npm run bundle -- --check
      - run: npm test

  # A job of its own, so that no dependency's code runs beside a token that can write.
  move-tag:
    needs: verify
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          # The job's own token cannot push a tag whose workflows differ from those at the tip of every branch.
          token: ${{ secrets.RELEASE_TOKEN || github.token }}
      - name: Move the major tag, unless a later version exists
        run: |
          major="${GITHUB_REF_NAME%%.*}"
          latest="$(git tag --list --sort=version:refname | grep -E "^$major\.[0-9]+\.[0-9]+$" | tail -n 1)"
          if [ "$GITHUB_REF_NAME" != "$latest" ]; then
            echo "::notice::$major was not moved, because $latest is the latest version."
            exit 0
          fi
          if ! git push --force origin "HEAD:refs/tags/$major"; then
            echo "::error::$major was not moved. Store a token that may write contents and workflows as the secret RELEASE_TOKEN and run this job again, or run: git push --force origin '$GITHUB_REF_NAME^{commit}:refs/tags/$major'"
            exit 1
          fi
