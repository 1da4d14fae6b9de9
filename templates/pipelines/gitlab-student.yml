# Judges submission/ on every push. The student can read and change everything here, tests included,
# so this is practice. Give the real grade elsewhere, with tests that are not in this repository.
variables:
  # Nothing is downloaded. Commit the x86-64 Linux build that `judge init course` puts at this path.
  JUDGE: bin/judge
  ASSIGNMENT: week1
  # The job fails below this grade.
  PASS_MARK: "10"
  # "auto" goes on where the runner's kernel lacks a protection. `judge doctor` says what that gives up.
  SANDBOX: strict

grade:
  # It has Python, gcc and g++. Choose one with the compilers that your course needs.
  image: python:3.13
  script:
    - chmod +x "$JUDGE" || { echo "Commit a Linux build of judge as $JUDGE."; exit 1; }
    - |
      "$JUDGE" grade "$ASSIGNMENT" submission --student "$GITLAB_USER_LOGIN" --sandbox "$SANDBOX" \
        --pass-mark "$PASS_MARK" --detail samples --junit junit.xml --feedback feedback
  artifacts:
    when: always
    paths: [feedback/]
    reports:
      junit: junit.xml
