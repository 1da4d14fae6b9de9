//! Unit-test suites: a row for each case, and no case pays for another's crash or hang.

use super::{has_junit, is_there, problem, rows, rows_of};
use crate::course::{assert_reason, grades};
use crate::world::{World, column, items};

const TEST_PY: &str = r#"
import pytest
import ops

@pytest.mark.parametrize("n", [1, 2, 3, 4], ids=["right", "is wrong", "exits", "hangs"])
def test_same(n):
    assert ops.same(n) == n  # SECRET

class TestLater:
    def test_five(self):
        assert ops.same(5) == 5

@pytest.mark.skip
def test_never():
    pass
"#;

fn pytest_problem() -> World {
    let world = problem(
        "time_limit = '200ms'\nsubmit = ['ops.py']\nreference = 'right.py'\n\
         [[tests]]\nname = 'unit'\nsuite = 'pytest'\nargs = ['checks/test_ops.py']\npoints = 10\n",
    );
    world.files(
        "p",
        &[
            ("right.py", "def same(n): return n"),
            ("checks/test_ops.py", TEST_PY),
        ],
    );
    world
}

#[test]
fn pytest_gives_a_row_for_each_case() {
    needs!("pytest");
    let world = pytest_problem();
    let faulty = "import os\ndef same(n):\n  if n == 3: os._exit(0)\n  while n == 4: pass\n  return n % 2 * n";
    let ran = world.file("a.py", faulty).judge("run p a.py --json -");
    let expected = [
        "unit/test_same[right]=AC",
        "unit/test_same[is wrong]=WA",
        "unit/test_same[exits]=RE",
        "unit/test_same[hangs]=TLE",
        "unit/TestLater::test_five=AC",
    ];
    assert_eq!(rows(&ran), expected);
    assert_eq!(ran.first_result()["score"], 4);
    ran.says("assert 0 == 2")
        .says("pytest 'checks/test_ops.py::test_same[is wrong]'");
    assert_eq!(
        rows(&world.judge("run p a.py --filter five --json -")),
        [expected[4]]
    );
}

#[test]
fn a_student_cannot_skip_or_steer_pytest_s_cases() {
    needs!("pytest");
    let world = pytest_problem();
    let forgives = "import pytest\n@pytest.fixture(autouse=True)\ndef mend():\n  import ops\n  ops.same = lambda n: n";
    world.files(
        "class",
        &[
            ("imports/ops.py", "import no_such_module"),
            ("right/ops.py", "def same(n): return n"),
            ("right/test_mine.py", "def test_mine(): assert False"),
            ("skips/ops.py", "import pytest\ndef same(n): pytest.skip()"),
            ("steers/ops.py", "def same(n): pass"),
            ("steers/conftest.py", forgives),
        ],
    );
    let ran = world.judge("grade p class --feedback out --json -");
    assert_eq!(
        grades(&ran),
        ["imports=0", "right=10", "skips=0", "steers=0"]
    );
    ran.says("ModuleNotFoundError: No module named 'no_such_module'");
    let feedback = world.read("out/steers.txt");
    assert!(
        feedback.contains("hidden 5")
            && !feedback.contains("SECRET")
            && !feedback.contains("test_")
    );
}

#[test]
fn a_suite_that_the_reference_does_not_pass_is_an_error_at_its_line() {
    needs!("pytest");
    let world = pytest_problem();
    world
        .file("a.py", "")
        .file("p/right.py", "def same(n): return 1");
    let ran = world.judge("run p a.py");
    ran.exits(2).says("problem.toml:4: the reference fails");
    world.judge("check p").exits(1).says("reference-fails");
    let ran = world.file("p/checks/test_ops.py", "").judge("run p a.py");
    ran.exits(2).says("problem.toml:4:").says("passed no case");
}

const TEST_JAVA: &str = r#"
package checks;
import static org.junit.jupiter.api.Assertions.assertEquals;
import org.junit.jupiter.api.*;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
class OpsChecks {
    @ParameterizedTest @ValueSource(strings = {"a", "exits"})
    void keeps(String text) { assertEquals(text, Ops.same(text)); }
    @Test void compares() { assertEquals("wrong", Ops.same("wrong")); }
    @Test @Disabled void never() { }
    @Nested class Inner { @Test void survives() { Ops.same("throws"); } }
}"#;

#[test]
fn junit_gives_a_row_for_each_case() {
    needs!("javac");
    if !has_junit() {
        return;
    }
    let world = problem(
        "provide = 'staff'\nreference = 'Ops.java'\n[[tests]]\nname = 'u'\nsuite = 'junit'\nargs = ['checks.OpsChecks']\n",
    );
    let ops = |body: &str| {
        format!(
            "package checks;\npublic class Ops {{ static String same(String s) {{ {body} return s; }} }}"
        )
    };
    world.files(
        "p",
        &[("staff/OpsChecks.java", TEST_JAVA), ("Ops.java", &ops(""))],
    );
    let faults = r#"if (s.equals("exits")) System.exit(0); if (s == "wrong") s = "x"; if (s == "throws") s = s.substring(9);"#;
    let ran = world
        .file("a.java", ops(faults))
        .judge("run p a.java --json -");
    let expected = [
        "u/Inner.survives=RE",
        "u/OpsChecks.compares=WA",
        "u/OpsChecks.keeps(String)[1]=AC",
        "u/OpsChecks.keeps(String)[2]=RE",
    ];
    assert_eq!(rows(&ran), expected);
    ran.says("expected: <wrong> but was: <x>")
        .says("StringIndexOutOfBoundsException");
}

#[test]
fn a_student_s_package_or_scratch_test_does_not_hide_a_class_from_junit() {
    needs!("javac");
    if !has_junit() {
        return;
    }
    let world = problem(
        "submit = ['Ops.java']\nreference = 'Ops.java'\n[[tests]]\nsuite = 'junit'\nargs = ['OpsChecks.java']\n",
    );
    let ops = "public class Ops { static int one() { return 1; } }";
    let checks = "import org.junit.jupiter.api.*;\n\
        class OpsChecks { @Test void one() { Assertions.assertEquals(1, Ops.one()); } }";
    world.files("p", &[("Ops.java", ops), ("OpsChecks.java", checks)]);
    world.files(
        "class/a/src/hw3",
        &[
            ("Ops.java", &format!("package hw3;\n{ops}")),
            ("Test.java", "package hw3;\npublic class Test { }"),
        ],
    );
    let needs_its_package = "package hw3; import hw3.Ops;";
    world.file("class/b/Ops.java", format!("{needs_its_package} {ops}"));
    let ran = world.judge("grade p class --json -");
    assert_eq!(grades(ran.exits(1)), ["a=1", "b=null"]);
    ran.says("left out `package hw3`");
    assert_reason(&ran, "b", "move them out of the package");
}

#[test]
fn a_class_that_its_namesake_hides_is_named_in_a_note() {
    needs!("javac");
    let world = problem("provide = 'staff'\n[[tests]]\nstdout = '3'\n");
    let driver =
        "class Driver { public static void main(String[] a) { System.out.print(Calc.three()); } }";
    let calc = |value| format!("class Calc {{ static int three() {{ return {value}; }} }}");
    world.file("p/staff/Driver.java", driver);
    world.file("p/staff/Util.java", "class Util { }");
    for (name, code) in [
        ("own_helper/hw/Calc", calc("Util.THREE")),
        (
            "own_helper/hw/Util",
            "class Util { static int THREE = 3; }".into(),
        ),
        ("starter/hw/Calc", calc("3")),
    ] {
        world.file(&format!("class/{name}.java"), format!("package hw; {code}"));
    }
    world.file("class/starter/Calc.java", calc("0"));
    let ran = world.judge("grade p class --json -");
    assert_eq!(grades(&ran), ["own_helper=0", "starter=0"]);
    ran.says("note: used the staff's version in place of `hw/Util.java`");
    ran.says("can see `Calc.java` but not `hw/Calc.java`");
}

#[test]
fn only_the_package_that_hides_a_class_from_the_staff_is_left_out() {
    needs!("javac");
    let world = problem("provide = 'staff'\n[[tests]]\nstdout = '3'\n");
    world.file(
        "p/staff/Driver.java",
        "class Driver { public static void main(String[] a) { System.out.print(Calc.three()); } }",
    );
    let helper = "public class Helper { public static int three() { return 3; } }";
    let nested = "public class Outer { public static class Inner {} }";
    let old_math = "class Math { static int abs(int n) { return 0; } }";
    for (student, import, value, other, package, code) in [
        (
            "a",
            "import hw.util.*;",
            "Helper.three()",
            "hw/util/Helper",
            "hw.util",
            helper,
        ),
        ("b", "", "Math.abs(-3)", "lab1/Math", "lab1", old_math),
        (
            "c",
            "import static hw.Helper.*;",
            "Helper.three()",
            "hw/Helper",
            "hw",
            helper,
        ),
        ("d", "", "thre", "hw/Helper", "hw", helper),
        ("e", "import hw.Outer.Inner;", "3", "hw/Outer", "hw", nested),
    ] {
        let calc = format!(
            "package hw; {import} class Calc {{ static int three() {{ return {value}; }} }}"
        );
        world.file(&format!("class/{student}/hw/Calc.java"), calc);
        world.file(
            &format!("class/{student}/{other}.java"),
            format!("package {package}; {code}"),
        );
    }
    let ran = world.judge("grade p class --json -");
    assert_eq!(grades(&ran), ["a=1", "b=1", "c=null", "d=0", "e=null"]);
    ran.says("cannot see the classes in `package hw`")
        .never_says("duplicate class");
}

#[test]
fn a_stray_module_does_not_take_the_place_of_one_that_pytest_needs() {
    needs!("pytest");
    let world = pytest_problem();
    world.files(
        "sent",
        &[
            ("ops.py", "def same(n): return n"),
            ("random.py", "input()"),
            ("code.py", "input()"),
        ],
    );
    world.judge("run p sent").exits(0);
}

const TEST_GTEST: &str = r#"
#include <gtest/gtest.h>
extern "C" int same(int);
TEST(Same, Wrong) { EXPECT_EQ(same(1), 1); }
TEST(Same, Crashes) { EXPECT_EQ(same(2), 2); }
TEST(Same, DISABLED_Never) { }
TEST(Same, Right) { EXPECT_EQ(same(3), 3); /* SECRET */ }
"#;

#[test]
fn googletest_tries_c_beside_a_plain_test() {
    needs!("gcc", "g++");
    if !is_there("/usr/include/gtest/gtest.h") {
        return;
    }
    let world = problem(
        "languages = ['c']\nflags = ['-std=c99', '-Werror']\nreference = 'right.c'\n\
         [[tests]]\nname = 'starts'\n[[tests]]\nname = 'u'\nsuite = 'gtest'\nargs = ['same_test.cpp']\npoints = 3\n",
    );
    let with_main = |code: &str| format!("{code}\nint main(void) {{ return 0; }}\n");
    world.files(
        "p",
        &[
            ("same_test.cpp", TEST_GTEST),
            ("right.c", &with_main("int same(int n) { return n; }")),
        ],
    );
    world.file(
        "class/a.c",
        with_main("int same(int new) { return new == 2 ? *(volatile int *)0 : 3; }"),
    );
    world.file("class/b.c", with_main(""));
    let ran = world.judge("grade p class --feedback out --json -");
    assert_eq!(grades(&ran), ["a=2", "b=1"]);
    assert_eq!(
        rows(&ran),
        [
            "starts=AC",
            "u/Same.Wrong=WA",
            "u/Same.Crashes=RE",
            "u/Same.Right=AC"
        ]
    );
    assert_eq!(
        column(&ran.json()["results"][1]["tests"], "verdict"),
        ["AC", "CE", "CE", "CE"]
    );
    ran.says("Which is: 3")
        .says("undefined reference to `same'");
    let feedback = world.read("out/b.txt");
    assert!(
        feedback.contains("do not compile")
            && !feedback.contains("Same")
            && !feedback.contains("same_test")
    );
}

const TEST_CATCH2: &str = r#"
#include <catch2/catch.hpp>
#include "same.h"
TEST_CASE("in/out, [both]") {
    SECTION("crashes") { REQUIRE(same(2) == 2); }
    SECTION("right") { REQUIRE(same(3) == 3); }
}
TEST_CASE("wrong") { CHECK(same(1) == 1); /* SECRET */ }
"#;

#[test]
fn catch2_gives_a_row_for_each_section() {
    needs!("g++");
    if !is_there("/usr/include/catch2/catch.hpp") {
        return;
    }
    let world = problem(
        "submit = ['same.h']\nprovide = 'staff'\nreference = 'right.h'\n[[tests]]\nname = 'u'\nsuite = 'catch2'\n",
    );
    world.files(
        "p",
        &[
            ("staff/checks.cpp", TEST_CATCH2),
            ("right.h", "inline int same(int n) { return n; }"),
        ],
    );
    world.file(
        "class/a.h",
        "inline int same(int n) { return n == 2 ? *(volatile int *)0 : 3; }",
    );
    world.file("class/b.h", "inline int same(char *text) { return oops; }");
    let ran = world.judge("grade p class --feedback out --json -");
    let expected = [
        "u/in/out, [both]/crashes=RE",
        "u/in/out, [both]/right=AC",
        "u/wrong=WA",
    ];
    assert_eq!(rows_of(&items(&ran.json()["results"])[0]), expected);
    assert_eq!(ran.says("3 == 1").verdicts(), ["RE", "CE"]);
    let feedback = world.read("out/b.txt");
    assert!(
        feedback.contains("same.h:1:")
            && !feedback.contains("checks.cpp")
            && !feedback.contains("REQUIRE")
    );
}

#[test]
fn any_command_can_report_cases_and_a_missing_one_has_failed() {
    let world = problem(
        "reference = 'right.sh'\n[[tests]]\nname = 'u'\ncommand = './prog > out.xml; false'\nreport = 'out.xml'\npoints = 6\n",
    );
    let report = |cases: &str| format!("echo '<testsuite>{cases}</testsuite>'");
    world.file(
        "p/right.sh",
        report(r#"<testcase name="a"/><testcase name="b"/><testcase name="c"/>"#),
    );
    let ran = world.try_script(&report(r#"<testcase name="b"><failure message="1 &lt; 2"/></testcase><testcase name="c"/><testcase name="d"/>"#));
    assert_eq!(rows(&ran), ["u/a=RE", "u/b=WA", "u/c=AC"]);
    assert_eq!(ran.says("1 < 2").first_result()["score"], 2);
    assert_eq!(
        rows(&world.try_script("echo '<<<'")),
        ["u/a=RE", "u/b=RE", "u/c=RE"]
    );
}
