# Grades the whole class in four shards. Keep this repository private: it holds the tests and everyone's work.
name: grade

on:
  push:
  workflow_dispatch:

permissions:
  contents: read

env:
  # Nothing is downloaded. Commit the x86-64 Linux build that `judge init course` puts at this path.
  JUDGE: bin/judge
  ASSIGNMENT: week1
  # A folder with an entry for each student, or the zip from Canvas, Moodle or Blackboard.
  CLASS: class

jobs:
  grade:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Grade one shard
        env:
          SHARD: ${{ matrix.shard }}
          SHARDS: ${{ strategy.job-total }}
        run: |
          chmod +x "$JUDGE" || { echo "Commit a Linux build of judge as $JUDGE."; exit 1; }
          # Status 1 only says that someone has no grade; their row says why.
          "$JUDGE" grade "$ASSIGNMENT" "$CLASS" --shard "$SHARD/$SHARDS" --json "shards/$SHARD.json" || [ $? -eq 1 ]
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: shards/
          overwrite: true

  report:
    needs: grade
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          path: shards
          merge-multiple: true
      - name: Merge the shards
        run: |
          chmod +x "$JUDGE"
          "$JUDGE" report shards/*.json --json grades/results.json --csv grades/grades.csv \
            --html grades/report.html --feedback grades/feedback || [ $? -eq 1 ]
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: grades
          path: grades/
          overwrite: true
