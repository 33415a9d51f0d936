# Probes provider releases that the bundle lacks, and proposes the new facts as a pull request.
# It needs the repository setting "Allow GitHub Actions to create and approve pull requests", which is off by default.
name: Refresh provider facts

on:
  schedule:
    - cron: "23 4 * * 1"
  workflow_dispatch:

permissions: {}

concurrency: refresh-facts

jobs:
  # This job runs downloaded binaries, so it gets no write access and keeps no credentials.
  probe:
    runs-on: ubuntu-latest
    timeout-minutes: 240
    permissions:
      contents: read
    outputs:
      complete: ${{ steps.refresh.outcome == 'success' }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - run: npm ci
      # One release that cannot be probed must not hold back the others. The next job reports it.
      # An unsigned package is never run, and OpenTofu's registry may list a provider without its key.
      - id: refresh
        run: npx tsx scripts/facts/refresh.ts --source registry.terraform.io --extra 2
        timeout-minutes: 220
        continue-on-error: true
      - run: npx tsx scripts/facts/coverage.ts
      - run: npx vitest run test/facts
      - uses: actions/upload-artifact@v4
        with:
          name: facts
          path: |
            data/facts
            docs/provider-facts.md
          retention-days: 7

  propose:
    needs: probe
    runs-on: ubuntu-latest
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v4
        with:
          name: facts
          path: ${{ runner.temp }}/facts
      - name: Open or update the pull request
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          rm -r data/facts
          cp -r "$RUNNER_TEMP/facts/data/facts" data/facts
          cp "$RUNNER_TEMP/facts/docs/provider-facts.md" docs/
          git add data/facts docs/provider-facts.md
          git diff --cached --quiet && exit 0
          git -c user.name='github-actions[bot]' -c user.email='41898282+github-actions[bot]@users.noreply.github.com' \
            commit -m 'Refresh the provider facts'
          git push --force origin HEAD:refs/heads/refresh-facts
          if [ "$(gh pr list --head refresh-facts --json number --jq length)" = 0 ]; then
            gh pr create --head refresh-facts --title 'Refresh the provider facts' \
              --body 'Written by scripts/facts/refresh.ts. Close and reopen this pull request to run its checks.' || {
              echo "::error::The branch refresh-facts is pushed, but its pull request was refused. Open it by hand, or turn on 'Allow GitHub Actions to create and approve pull requests' under Settings > Actions > General."
              exit 1
            }
          fi
      - if: needs.probe.outputs.complete != 'true'
        run: |
          echo "::error::Some releases could not be probed. The probe job's log names them."
          exit 1
