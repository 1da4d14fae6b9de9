//! A hint is given only where it is true, and a program's own words are shown as it wrote them.

use crate::world::{World, c_main};

#[test]
fn advice_on_void_main_goes_only_to_a_program_that_has_one() {
    needs!("gcc", "python3");
    let world = World::with_sum();
    world
        .expect("RE", "a.py", "import sys\nsys.exit(1)\n", "")
        .says("must end with exit code 0")
        .never_says("void main");
    world
        .expect("RE", "a.c", c_main("return 1;"), "")
        .never_says("void main");
    let void_main = "#include <stdlib.h>\nvoid main() { exit(1); }\n";
    world
        .expect("RE", "a.c", void_main, "")
        .says("not `void main`");
}

#[test]
fn the_sanitizer_is_suggested_only_where_it_can_help() {
    needs!("gcc");
    let world = World::with_sum();
    world
        .expect("RE", "a.c", c_main("raise(SIGSEGV);"), "")
        .says("--sanitize");
    world
        .expect("RE", "a.sh", "kill -SEGV $$\n", "")
        .never_says("--sanitize");
}

#[test]
fn an_input_file_is_named_only_if_the_program_wants_one_of_that_name() {
    needs!("gcc");
    let world = World::with_sum();
    let named = c_main(r#"freopen("sum.in", "r", stdin);"#);
    world
        .expect("WA", "a.c", named, "")
        .says("--input-file sum.in");

    for put_together in [
        r#"char name[9] = "sum"; freopen(strcat(name, ".in"), "r", stdin);"#,
        r#"freopen("C:\\data\\sum.in", "r", stdin);"#,
    ] {
        world
            .expect("WA", "a.c", c_main(put_together), "")
            .says("--input-file NAME");
    }

    let only_at_home =
        "\n#ifndef ONLINE_JUDGE\nfreopen(\"sum.in\", \"r\", stdin);\n#endif\ngetchar();";
    world
        .expect("WA", "a.c", c_main(only_at_home), "")
        .never_says("--input-file");
}

#[test]
fn a_name_on_standard_error_is_not_mistaken_for_the_submissions() {
    let world = World::with_sum();
    let words = "domain.sh main.shtml old/main.sh my-main.sh";
    world
        .expect(
            "RE",
            "m.sh",
            format!("echo {words} >&2\nno_such_command\n"),
            "",
        )
        .says(words)
        .says("m.sh: line 2");
}

#[test]
fn a_comment_or_a_file_of_the_programs_own_brings_no_advice_on_files() {
    needs!("python3");
    let world = World::with_sum();
    for (verdict, code) in [
        ("WA", "# sys.stdin = open('input.txt')\nprint(4)\n"),
        ("WA", "log = open('log.txt', 'w')\nprint(4)\n"),
        ("RE", "open('scratch', 'w').write(input())\n1 / 0\n"),
    ] {
        world
            .expect(verdict, "a.py", code, "")
            .never_says("use files");
    }
}
