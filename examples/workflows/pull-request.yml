# Does a pull request slow the program? Builds it with and without the change, and lets the two builds take turns.
#
# Copy this to .github/workflows/, and set the three values under env. It needs a self-hosted runner on the board, with
# the label "jetson" and jetmark installed. It stores no baseline and needs no root.
name: pull request

on: pull_request

permissions:
  contents: read

concurrency:
  group: jetmark-${{ github.ref }}
  cancel-in-progress: true

env:
  BUILD_COMMAND: make
  PROGRAM: build/detector
  # A figure that the program prints. If it marks its frames with NVTX, use --frame below instead.
  METRIC: 'speed:fps=([0-9.]+) FPS'

jobs:
  compare:
    # A fork's code would run on your board. This skips it, but a fork can edit this file too: in a public
    # repository, also require approval for workflows from forks.
    if: github.event.pull_request.head.repo.full_name == github.repository
    # A runner takes one job at a time, so register only one on the board.
    runs-on: [self-hosted, jetson]
    timeout-minutes: 60
    steps:
      # By git alone: actions need glibc 2.28, which JetPack 4 lacks. GITHUB_SHA is the pull request merged into its base.
      - name: Fetch both
        env:
          TOKEN: ${{ github.token }}
          BASE_SHA: ${{ github.event.pull_request.base.sha }}
        run: |
          rm -rf old new
          for side in "old:$BASE_SHA" "new:$GITHUB_SHA"; do
            git init -q "${side%:*}"
            # shellcheck disable=SC2016
            git -C "${side%:*}" -c credential.helper='!f() { echo username=x-access-token; echo "password=$TOKEN"; }; f' \
              fetch -q --depth 1 "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" "${side#*:}"
            git -C "${side%:*}" checkout -q FETCH_HEAD
          done

      - name: Build both
        run: |
          rm -rf results
          (cd old && bash -c "$BUILD_COMMAND")
          (cd new && bash -c "$BUILD_COMMAND")

      - name: Compare
        run: |
          jetmark ab -o results/ab --threshold 3 --metric "$METRIC" --junit results/junit.xml --format markdown \
            -- "old/$PROGRAM" --vs "new/$PROGRAM" >>"$GITHUB_STEP_SUMMARY"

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
