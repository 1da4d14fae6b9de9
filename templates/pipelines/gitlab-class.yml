# Grades the whole class in four shards. Keep this project private: it holds the tests and everyone's work.
variables:
  # Nothing is downloaded. Commit the x86-64 Linux build that `judge init course` puts at this path.
  JUDGE: bin/judge
  ASSIGNMENT: week1
  # A folder with an entry for each student, or the zip from Canvas, Moodle or Blackboard.
  CLASS: class
  # "auto" goes on where the runner's kernel lacks a protection. `judge doctor` says what that gives up.
  SANDBOX: strict

stages: [grade, report]

default:
  # It has Python, gcc and g++. Choose one with the compilers that your course needs.
  image: python:3.13
  before_script:
    - chmod +x "$JUDGE" || { echo "Commit a Linux build of judge as $JUDGE."; exit 1; }

grade:
  stage: grade
  parallel: 4
  script:
    # Status 1 only says that someone has no grade; their row says why.
    - |
      "$JUDGE" grade "$ASSIGNMENT" "$CLASS" --sandbox "$SANDBOX" --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" \
        --json "shards/$CI_NODE_INDEX.json" || [ $? -eq 1 ]
  artifacts:
    when: always
    paths: [shards/]

report:
  stage: report
  when: always
  script:
    - |
      "$JUDGE" report shards/*.json --json grades/results.json --csv grades/grades.csv --junit grades/junit.xml \
        --html grades/report.html --feedback grades/feedback || [ $? -eq 1 ]
  artifacts:
    when: always
    paths: [grades/]
    reports:
      junit: grades/junit.xml
