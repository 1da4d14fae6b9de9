//! Programs in testlib's convention rule in an exported package as they did before.

use super::{assert_same_when_loaded_again, world_with};
use crate::world::{World, column};

const GROUPS: &str =
    "groups = [{ name = 'a', points = 40 }, { name = 'b', points = 60, depends_on = ['a'] }]\n";

/// The submission says how it wants to be ruled on.
const OBEDIENT_CHECKER: &str = r#"import sys
assert sys.argv[4:] == ["two words"]
word, *rest = open(sys.argv[2]).read().split()
if word == "crash":
    raise ValueError
print(*rest, file=sys.stderr)
sys.exit(int(word))
"#;

fn add_submission(world: &World, path: &str, says: &str) {
    world.file(
        &format!("p/submissions/{path}.sh"),
        format!("#!/bin/sh\necho '{says}'\n"),
    );
}

#[test]
fn every_ending_of_a_checker() {
    needs!("python3");
    let world = world_with(&format!(
        "checker = {{ path = 'check.py', args = ['two words'] }}\n{GROUPS}"
    ));
    world.file("p/check.py", OBEDIENT_CHECKER);
    add_submission(&world, "accepted/sum", "0 ok");
    add_submission(&world, "partially_accepted/fraction", "7 points 0.25");
    add_submission(
        &world,
        "partially_accepted/percent",
        "66 partially correct (50)",
    );
    add_submission(&world, "wrong_answer/form", "2 wrong output format");
    add_submission(&world, "wrong_answer/nothing", "7 points 0");
    let original = world.judge("run p --json -").exits(0).json();
    assert_eq!(
        column(&original["results"], "score"),
        ["100", "25", "50", "0", "0"]
    );

    world.judge("export p --format kattis --out sum").exits(0);
    assert_same_when_loaded_again(&world, &original, "sum");
    for says in ["crash", "3 FAIL", "9", "7 points 2", "7"] {
        world.file("a.sh", format!("#!/bin/sh\necho '{says}'\n"));
        assert_eq!(world.result("sum a.sh")["verdict"], "JE", "{says}");
    }
}

#[test]
fn a_checker_reads_what_the_interactor_has_logged() {
    let world = world_with("interactor = 'talk.sh'\nchecker = 'check.sh'");
    world.file(
        "p/talk.sh",
        "#!/bin/sh\ncat \"$1\"\nread sum\necho \"$sum\" > \"$2\"\n",
    );
    world.file("p/check.sh", "#!/bin/sh\ncmp -s \"$2\" \"$3\"\n");
    world.file(
        "p/submissions/wrong_answer/three.sh",
        "#!/bin/sh\nread a\necho 3\n",
    );
    let original = world.judge("run p --json -").exits(0).json();
    world.judge("export p --format kattis --out sum").exits(0);
    assert_same_when_loaded_again(&world, &original, "sum");
}

#[test]
fn a_validator_gets_its_arguments_and_not_those_of_the_spec() {
    needs!("python3");
    let world = world_with(
        "validator = 'valid.sh'\n\
         groups = [{ name = 'a', points = 1, validator_args = ['5'] }, { name = 'b', points = 1, include = ['a'] }]",
    );
    world.file("p/valid.sh", "#!/bin/sh\nread a b\n[ $a -le ${1:-99} ]\n");
    world.file("p/input.spec", "x: 1..99, y: 1..99\ngroup a: y <= 2\n");
    world.judge("export p --format kattis --out sum").exits(0);
    world.judge("check sum").never_says("invalid-input");

    for input in ["6 2\n", "1 3\n"] {
        world.file("sum/data/secret/1-a/1-1.in", input);
        world.judge("check sum").exits(1).says("invalid-input");
    }
    world.test("p/tests/a/1", "6 2\n", "8\n");
    world
        .judge("export p --format kattis --out other")
        .exits(2)
        .says("rejects data/secret/1-a/1-1.in");
}

#[test]
fn a_language_with_no_adapter_is_refused() {
    needs!("node");
    let world = world_with("checker = 'check.js'");
    world.file("p/check.js", "");
    world
        .judge("export p --format kattis --out sum")
        .exits(2)
        .says("check.js")
        .says("only for C, C++, Python 3 and shell");
}
