# Judges submission/ on every push. The student can read and change everything here, tests included,
# so this is practice. Give the real grade elsewhere, with tests that are not in this repository.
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
  # The job fails below this grade.
  PASS_MARK: 10

jobs:
  grade:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Grade
        run: |
          chmod +x "$JUDGE" || { echo "Commit a Linux build of judge as $JUDGE."; exit 1; }
          "$JUDGE" grade "$ASSIGNMENT" submission --student "$GITHUB_ACTOR" --pass-mark "$PASS_MARK" --feedback feedback
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: feedback
          path: feedback/
          overwrite: true
