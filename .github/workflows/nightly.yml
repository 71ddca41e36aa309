# The logic is in `errdiff nightly`. Read docs/nightly.md before you give a public repository a runner:
# nothing in this file can keep a fork's pull request from it.
name: Nightly

on:
  schedule:
    - cron: "23 2 * * *"
  workflow_dispatch:

permissions: {}

concurrency:
  group: nightly

jobs:
  plan:
    name: Plan
    if: github.event_name == 'schedule' || github.ref_name == github.event.repository.default_branch
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: read
      actions: read # the previous night's artifact
    outputs:
      environments: ${{ steps.list.outputs.environments }}
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - uses: actions/setup-python@a309ff8b426b58ec0e2a45f0f869d46889d02405 # v6.2.0
        with:
          python-version: "3.11"
      - name: List the environments
        id: list
        run: |
          environments=$(ci/nightly plan)
          echo "environments=$environments" >> "$GITHUB_OUTPUT"
      - name: Fetch the latest baseline that a scheduled run left
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          runs=$(gh run list --workflow nightly.yml --event schedule --status completed \
            --json databaseId --jq '.[].databaseId')
          for run in $runs; do
            if gh run download "$run" --name baseline --dir build/nightly; then break; fi
          done
      - uses: actions/upload-artifact@b7c566a772e6b6bfb58ed0dc250532a479d7789f # v6.0.0
        with:
          name: plan
          path: build/nightly
          overwrite: true
          retention-days: 7

  run:
    name: ${{ matrix.environment }} (${{ vars.ERRDIFF_GPU_RUNNER && 'GPU runner' || 'CPU only' }})
    needs: plan
    runs-on: ${{ vars.ERRDIFF_GPU_RUNNER || 'ubuntu-24.04' }}
    timeout-minutes: 240
    strategy:
      fail-fast: false
      matrix:
        environment: ${{ fromJSON(needs.plan.outputs.environments) }}
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      # No setup-python, which has builds only for Ubuntu. ci/nightly finds the machine's own.
      - uses: actions/download-artifact@37930b1c2abaa49bbe596cd826c3c89aef350131 # v7.0.0
        with:
          name: plan
          path: build/nightly
      - name: Run every case in containers
        env:
          ENVIRONMENT: ${{ matrix.environment }}
          GPU_RUNNER: ${{ vars.ERRDIFF_GPU_RUNNER }}
        run: ci/nightly run --env "$ENVIRONMENT" --runner docker ${GPU_RUNNER:+--gpu}
      - uses: actions/upload-artifact@b7c566a772e6b6bfb58ed0dc250532a479d7789f # v6.0.0
        if: always()
        with:
          name: part-${{ matrix.environment }}
          path: build/nightly/parts
          overwrite: true
          retention-days: 7

  history:
    name: Extend the history
    needs: plan
    runs-on: ubuntu-24.04
    timeout-minutes: 240
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - uses: actions/setup-python@a309ff8b426b58ec0e2a45f0f869d46889d02405 # v6.2.0
        with:
          python-version: "3.11"
      - uses: actions/download-artifact@37930b1c2abaa49bbe596cd826c3c89aef350131 # v7.0.0
        with:
          name: plan
          path: build/nightly
      - name: Run the releases that have appeared, in containers
        run: ci/nightly history --runner docker
      - uses: actions/upload-artifact@b7c566a772e6b6bfb58ed0dc250532a479d7789f # v6.0.0
        if: always()
        with:
          name: history
          path: |
            build/nightly/history
            build/nightly/parts/history.json
          overwrite: true
          retention-days: 7

  merge:
    name: Merge and diff
    needs: [plan, run, history]
    if: ${{ !cancelled() && needs.plan.result == 'success' }}
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    permissions:
      contents: read
    outputs:
      site: ${{ steps.site.outcome }}
      artifact: github-pages-${{ github.run_attempt }} # an earlier attempt's stays in the run
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - uses: actions/setup-python@a309ff8b426b58ec0e2a45f0f869d46889d02405 # v6.2.0
        with:
          python-version: "3.11"
      - uses: actions/download-artifact@37930b1c2abaa49bbe596cd826c3c89aef350131 # v7.0.0
        with:
          name: plan
          path: build/nightly
      - uses: actions/download-artifact@37930b1c2abaa49bbe596cd826c3c89aef350131 # v7.0.0
        with:
          pattern: part-*
          merge-multiple: true
          path: build/nightly/parts
      - uses: actions/download-artifact@37930b1c2abaa49bbe596cd826c3c89aef350131 # v7.0.0
        with:
          pattern: history # unlike a name, a pattern may find nothing
          merge-multiple: true
          path: build/nightly
      - name: Give the night's verdict
        run: ci/nightly merge
      - name: Show the summary
        if: ${{ !cancelled() }}
        run: cat build/nightly/summary.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@b7c566a772e6b6bfb58ed0dc250532a479d7789f # v6.0.0
        if: ${{ !cancelled() }}
        with:
          name: results
          path: |
            build/nightly/results.jsonl
            build/nightly/junit.xml
            build/nightly/summary.md
            build/nightly/changes.json
          overwrite: true
      - uses: actions/upload-artifact@b7c566a772e6b6bfb58ed0dc250532a479d7789f # v6.0.0
        if: ${{ !cancelled() }}
        with:
          name: baseline
          path: |
            build/nightly/baseline.jsonl
            build/nightly/history
          overwrite: true
      - uses: actions/upload-pages-artifact@7b1f4a764d45c48632c6b24a0339c27f5614fb0b # v4.0.0
        id: site
        if: ${{ !cancelled() }}
        with:
          name: github-pages-${{ github.run_attempt }}
          path: build/nightly/site

  publish:
    name: Publish the reference
    needs: merge
    if: ${{ !cancelled() && needs.merge.outputs.site == 'success' }}
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      pages: write # the deployment
      id-token: write # proves where it came from
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/deploy-pages@d6db90164ac5ed86f2b6aed7e0febac5b3c0c03e # v4.0.5
        id: deploy
        with:
          artifact_name: ${{ needs.merge.outputs.artifact }}

  stay-scheduled:
    name: Keep the schedule from lapsing after 60 idle days
    if: github.event_name == 'schedule'
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    permissions:
      actions: write # enabling a workflow starts its 60 days anew
    steps:
      - name: Enable this workflow
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh workflow enable nightly.yml
