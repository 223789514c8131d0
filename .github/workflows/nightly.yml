# Tests every tier each night, and says on the run's summary page what is new since the last one.
# To use it in your project, copy it to .github/workflows/ and set the four variables below.
name: isadiff nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

env:
  # Where isadiff comes from: OWNER/NAME, and a tag or commit (empty for the latest).
  SOURCE_REPOSITORY: ${{ github.repository }}
  SOURCE_REF: ""
  # What to test, as options of isadiff run. Paths are relative to your checkout.
  OPTIONS: --target builtin --time 20m
  # Builds your library or plugin in your checkout, with $CC and $CXX.
  BUILD: "true"

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        # A job whose tier cannot run fails and says what to install for it.
        tier: [sse41, avx, avx2]
        compiler: [gcc, clang]
        include:
          - {compiler: gcc, cc: gcc, cxx: g++, packages: ""}
          - {compiler: clang, cc: clang-22, cxx: clang++-22, packages: clang-22}
    runs-on: ubuntu-latest
    container: gcc:16
    timeout-minutes: 90
    env:
      CC: ${{ matrix.cc }}
      CXX: ${{ matrix.cxx }}
      TIER: ${{ matrix.tier }}
      # Jobs on a self-hosted runner must not share a folder.
      WORK: ${{ matrix.tier }}-${{ matrix.compiler }}
    steps:
      - run: apt-get update && apt-get install -y ${{ matrix.packages }}
      - uses: lukka/get-cmake@latest
        with:
          cmakeVersion: "~4.4.0"
      - uses: actions/checkout@v7
        with:
          path: ${{ env.WORK }}/project
      - uses: actions/checkout@v7
        with:
          repository: ${{ env.SOURCE_REPOSITORY }}
          ref: ${{ env.SOURCE_REF }}
          path: ${{ env.WORK }}/isadiff
      - name: Build isadiff
        working-directory: ${{ env.WORK }}/isadiff
        run: |
          scripts/setup
          cmake -S . -B build -G Ninja -DISADIFF_TESTS=OFF
          cmake --build build
      - name: Build the project
        working-directory: ${{ env.WORK }}/project
        run: sh -ec "$BUILD"
      - name: Replay the saved cases, then run new ones
        working-directory: ${{ env.WORK }}/project
        # All jobs of a night get the same seed, and so the same cases.
        run: >-
          echo "$OPTIONS" |
          xargs ../isadiff/scripts/nightly ../out --seed "$GITHUB_RUN_ID" --tier "$TIER"
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: job-${{ env.WORK }}
          path: ${{ env.WORK }}/out
          overwrite: true

  merge:
    needs: test
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    container: gcc:16
    steps:
      - uses: lukka/get-cmake@latest
        with:
          cmakeVersion: "~4.4.0"
      - uses: actions/checkout@v7
        with:
          repository: ${{ env.SOURCE_REPOSITORY }}
          ref: ${{ env.SOURCE_REF }}
          path: isadiff
      - name: Build isadiff
        working-directory: isadiff
        run: |
          scripts/setup
          cmake -S . -B build -G Ninja -DISADIFF_TESTS=OFF
          cmake --build build --target isadiff
      - uses: actions/download-artifact@v8
        with:
          pattern: job-*
          path: jobs
      - uses: actions/cache/restore@v5
        with:
          path: report
          key: isadiff-report-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: isadiff-report-
      - name: Merge, and compare with the last night
        run: |
          if [ -d report ]; then mv report last-night && set -- --baseline last-night; fi
          isadiff/build/bin/isadiff merge jobs --out report "$@"
      - name: Show the summary
        if: ${{ !cancelled() }}
        env:
          TEST_JOBS: ${{ needs.test.result }}
        run: |
          if [ "$TEST_JOBS" != success ]; then
            echo "**Some test jobs failed. One that wrote no report is missing below.**"
          fi >> "$GITHUB_STEP_SUMMARY"
          cat report/summary.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: report
          path: report
          overwrite: true
      - uses: actions/cache/save@v5
        if: ${{ !cancelled() }}
        with:
          path: report
          key: isadiff-report-${{ github.run_id }}-${{ github.run_attempt }}
