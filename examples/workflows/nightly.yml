# Did an upgrade slow the board? Measures it every night, compares that with a baseline, and keeps the history.
#
# Copy this to .github/workflows/. It needs a self-hosted runner on the board, with the label "jetson" and jetmark
# installed. Lock the clocks after each boot, with "sudo nvpmodel -m ID && sudo jetson_clocks"; the job needs no root.
#
# The history is ~/jetmark-history/runs on the runner, and each night's artifact has all its figures in one CSV file.
# The first five nights become ~/jetmark-history/baseline. To accept a change, delete that folder.
name: nightly

on:
  schedule:
    - cron: '17 3 * * *'
  workflow_dispatch:

permissions: {}

env:
  CONFIG: regression

jobs:
  measure:
    # A runner takes one job at a time, so register only one on the board.
    runs-on: [self-hosted, jetson]
    timeout-minutes: 60
    steps:
      - name: Measure
        id: measure
        # The name comes from GitHub, since the board's date may be 1970. Without root, device times come from events.
        run: |
          run=$HOME/jetmark-history/runs/$GITHUB_RUN_ID-$GITHUB_RUN_ATTEMPT
          echo "RUN=$run" >>"$GITHUB_ENV"
          rm -rf results
          jetmark run "$CONFIG" --timer events --label "${GITHUB_SHA:0:12}" -o "$run"

      - name: Compare with the baseline
        run: |
          baseline=$HOME/jetmark-history/baseline
          mkdir -p "$baseline"
          count=$(find "$baseline" -name run.csv | wc -l)
          if [ "$count" -gt 0 ]; then
            jetmark check "$baseline" "$RUN" --junit results/junit.xml --format markdown >>"$GITHUB_STEP_SUMMARY"
          fi
          if [ "$count" -lt 5 ]; then
            cp -r "$RUN" "$baseline/"
          fi

      - name: Look for steps and drift
        if: ${{ !cancelled() && steps.measure.outcome == 'success' }}
        run: |
          runs=$HOME/jetmark-history/runs
          jetmark export "$runs" --to csv -o results
          if [ "$(find "$runs" -name run.csv | wc -l)" -gt 1 ]; then
            echo >>"$GITHUB_STEP_SUMMARY"
            jetmark trend "$runs" -o results/trend --format markdown >>"$GITHUB_STEP_SUMMARY"
          fi

      # On JetPack 4 no action can run. The verdict is in the job's summary, and the files stay in the runner's folder.
      - name: See whether actions run here
        id: actions
        if: ${{ !cancelled() }}
        run: |
          if dpkg --compare-versions "$(getconf GNU_LIBC_VERSION | cut -d' ' -f2)" ge 2.28; then
            echo run=yes >>"$GITHUB_OUTPUT"
          fi

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() && steps.actions.outputs.run == 'yes' }}
        with:
          name: jetmark-${{ github.run_attempt }}
          path: results
