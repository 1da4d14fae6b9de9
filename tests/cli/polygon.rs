//! Polygon packages.

use crate::world::{SUM_SH, World, column};

pub const XML: &str = r#"<?xml version="1.0" encoding="utf-8"?>
<problem short-name="plus">
  <judging input-file="in.txt" output-file="">
    <testset name="tests">
      <time-limit>1500</time-limit>
      <memory-limit>67108864</memory-limit>
      <test-count>5</test-count>
      <input-path-pattern>tests/%02d</input-path-pattern>
      <answer-path-pattern>tests/%02d.a</answer-path-pattern>
      <tests>
        <test method="manual" sample="true" group="0" points="0"/>
        <test method="generated" cmd="gen 5" group="2" points="50"/>
        <test method="generated" cmd="gen 6" group="1" points="10"/>
        <test method="generated" cmd="gen 17" group="1" points="20"/>
        <test method="generated" cmd="gen 8" from-file="2" group="3" points="20"/>
      </tests>
      <groups>
        <group name="1" points-policy="each-test"/>
        <group name="2" points-policy="complete-group"><dependencies><dependency group="1"/></dependencies></group>
        <group name="3" points-policy="complete-group"/>
      </groups>
    </testset>
  </judging>
  <files>
    <resources><file path="files/same.h"/></resources>
    <executables><executable><source path="files/gen.sh"/></executable></executables>
  </files>
  <assets>
    <checker><source path="check.c" type="c.gcc"/><testset><test-count>0</test-count></testset></checker>
    <validators><validator><source path="files/valid.sh"/></validator></validators>
    <solutions>
      <solution tag="main"><source path="solutions/main.sh"/></solution>
      <solution tag="wrong-answer"><source path="solutions/small.sh"/></solution>
      <solution tag="do-not-run"><source path="solutions/absent.sh"/></solution>
    </solutions>
  </assets>
</problem>
"#;

const SAME_H: &str = r#"#include <stdio.h>
int number(char *path) { int n = -1; fscanf(fopen(path, "r"), "%d", &n); return n; }
"#;

const CHECK_C: &str = r#"#include "same.h"
int main(int n, char **paths) { return number(paths[2]) != number(paths[3]); }
"#;

/// Rejects the tests of group 3, which shows that it is told the group.
const VALID_SH: &str = "[ \"$*\" != '--testset tests --group 3' ]\n";

fn package(xml: &str) -> World {
    let world = World::new();
    world.file("p/problem.xml", xml);
    world.file("p/tests/01", "1 2\r\n");
    world.file("p/files/gen.sh", "echo $1 1; echo 9 $1 > 2\n");
    world.file("p/files/same.h", SAME_H);
    world.file("p/check.c", CHECK_C);
    world.file("p/files/valid.sh", VALID_SH);
    world.file("p/solutions/main.sh", SUM_SH);
    world.file(
        "p/solutions/small.sh",
        "read a b < in.txt; echo $((a % 10 + b))\n",
    );
    world
}

#[test]
fn missing_tests_are_generated_and_groups_scored_without_writing_into_the_package() {
    needs!("gcc");
    let world = package(XML);
    let report = world.judge("run p --json -").exits(0).json();
    assert_eq!(column(&report["results"], "score"), ["100", "30"]);
    let main = &report["results"][0];
    assert_eq!(
        column(&main["tests"], "name"),
        ["01", "03", "04", "02", "05"]
    );
    assert_eq!(main["problem"], "plus");
    assert_eq!(main["time_limit_ms"], 1500);
    assert_eq!(main["memory_limit_kib"], 65536);

    world.judge("gen p --out made").exits(0);
    assert_eq!(world.read("made/05.in"), "9 8\n");
    assert_eq!(world.read("made/05.ans"), "17\n");
    assert_eq!(world.entries("p/tests").len(), 1);
    world
        .judge("check p")
        .exits(1)
        .says("the recipe `05` gives an invalid input")
        .never_says("the recipe `04`");
}

#[test]
fn an_export_for_kattis_keeps_the_groups_their_dependencies_and_the_checker() {
    needs!("gcc");
    let world = package(&XML.replace("in.txt", ""));
    world.file("p/files/valid.sh", "[ \"$1 $3\" = '--testset --group' ]\n");
    world.file("p/solutions/main.sh", "read a b; echo $((a + b))\n");
    world.file("p/solutions/small.sh", "read a b; echo $((a % 10 + b))\n");
    world
        .judge("export p --format kattis --out plus")
        .exits(0)
        .says("Kattis does not have the language of solutions/main.sh");
    let report = world.judge("run plus --json -").exits(0).json();
    assert_eq!(column(&report["results"], "score"), ["100", "30"]);
}

/// Replaces `right` with `wrong` in `problem.xml`, and sees the package refused.
#[track_caller]
fn assert_refused(right: &str, wrong: &str, cause: &str) {
    let world = package(&XML.replace(right, wrong));
    world.judge("run p").exits(2).says(cause);
}

#[test]
fn faults_in_problem_xml_are_named_with_their_line() {
    assert_refused(
        ">1500<",
        ">fast<",
        "problem.xml:5: <time-limit> needs a number",
    );
    assert_refused(">5<", ">6<", "problem.xml:7: <test-count> differs");
    assert_refused("gen 5", "other 5", "needs the generator `other`");
    assert_refused("check.c", "../check.c", "not inside the package");
    assert_refused("<judging ", "<judging run-count='2' ", "run-count");
    assert_refused("</assets>", "", "not valid XML");
}

#[test]
fn a_checkers_points_are_a_percentage_if_the_package_says_so() {
    let percent = XML.replace(
        "<judging ",
        "<judging treat-points-from-checker-as-percent='true' ",
    );
    // The third test is worth 10 points.
    for (xml, points, earned) in [(XML, 5, "5"), (&percent, 5, "0.5"), (&percent, 50, "5")] {
        let world = package(&xml.replace("check.c", "check.sh"));
        world.file("p/check.sh", format!("echo points {points} >&2; exit 7\n"));
        let tests = &world.result("p p/solutions/main.sh")["tests"];
        assert_eq!(column(tests, "name")[1], "03");
        assert_eq!(column(tests, "score")[1], earned);
    }
}

#[test]
fn tests_that_are_not_judged_are_named() {
    let pretests = "<testset name='pretests'><tests><test/></tests></testset></judging>";
    let world = package(&XML.replace("</judging>", pretests));
    world.file("p/tests/06", "1 2\n");
    world.file("p/files/tests/validator-tests/01", "1\n");
    world.file("p/statements/english/example.01.a", "3\n");
    world
        .judge("show p")
        .exits(0)
        .says("the testset `pretests` is not judged")
        .says("p/tests/06: this looks like part of a test")
        .never_says("the same goes for")
        .never_says("has no input");
}
