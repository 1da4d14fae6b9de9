//! `memory_check` finds leaks and bad accesses, and names the student's line.

use super::{problem, verdicts_of_tests};
use crate::world::{Ran, World, column};

const DRIVER: &str = "#include \"work.h\"\nint main(int count, char **words) { work(words[1][0], count); return 0; }\n";
const WORK: &str = r#"#include <stdio.h>
#include <stdlib.h>
static char *kept;
static void work(char fault, int two) {
    char small[2] = "";
    char *block = malloc(2);
    if (fault == 'h') block[two] = 1;
    if (fault == 's') kept = small, printf("%d", kept[two]);
    if (fault == 'u' && block[0] == 7) puts("seven");
    if (fault == 'c') *(volatile int *)(long)two = 1;
    if (fault == 'k') kept = block;
    else if (fault != 'l') free(block);
    if (fault == 'f') printf("%d", block[1]);
}
"#;

fn messages(ran: &Ran) -> Vec<String> {
    column(&ran.first_result()["tests"], "message")
}

#[test]
fn each_kind_of_fault_is_named_at_its_line_in_a_header() {
    needs!("gcc", "valgrind");
    let mut settings = String::from("provide = 'staff'\n");
    for fault in ["n", "k", "l", "h", "s", "u", "f", "c"] {
        settings += &format!("[[tests]]\nargs = ['{fault}']\nmemory_check = true\n");
    }
    let world = problem(&format!("{settings}[[tests]]\nargs = ['l']\n"));
    world.file("p/staff/main.c", DRIVER).file("work.h", WORK);
    let ran = world.judge("run p work.h --json -");
    let expected = [
        "null",
        "null",
        "work.h:6: leaked 2 bytes that were allocated here",
        "work.h:7: heap-buffer-overflow",
        "work.h:8: stack-buffer-overflow",
        "work.h:9: conditional jump or move depends on uninitialised value(s)",
        "work.h:13: heap-use-after-free",
        "ended with signal SIGSEGV: work.h:10: SEGV",
        "null",
    ];
    assert_eq!(messages(&ran), expected);
    ran.says("the memory was freed at work.h:12");
}

#[test]
fn a_makefile_s_program_is_checked_in_a_pipeline_too() {
    needs!("gcc", "make", "valgrind");
    let world = problem(
        "build = 'make'\nrun = ['./prog']\n\
         [[tests]]\nargs = ['n']\nmemory_check = true\n\
         [[tests]]\nargs = ['l']\nmemory_check = true\n\
         [[tests]]\ncommand = 'echo | ./prog h 2>/dev/null | cat'\nmemory_check = true\n",
    );
    world.files(
        "a",
        &[
            ("main.c", DRIVER),
            ("work.h", WORK),
            ("Makefile", "prog:\n\tgcc -O2 -o prog main.c\n"),
        ],
    );
    let ran = world.judge("run p a --json -");
    assert_eq!(verdicts_of_tests(&ran), ["AC", "RE", "RE"], "{ran}");
    ran.says("work.h:6: leaked 2 bytes")
        .says("work.h:7: invalid write of size 1");
}

#[test]
fn a_language_that_collects_its_garbage_passes_and_a_missing_valgrind_is_no_verdict() {
    needs!("valgrind");
    let world = problem("[[tests]]\nmemory_check = true\n");
    world.try_script("true").exits(0);
    let ran = Ran::of(world.judge_command("run p a.sh").env("PATH", "/nowhere"));
    ran.exits(3)
        .says("problem.toml:1:")
        .says("apt install valgrind");
}

#[test]
fn sanitize_names_a_line_in_a_header() {
    needs!("gcc");
    let world = World::with_sum();
    world.files(
        "a",
        &[
            (
                "main.c",
                "#include \"inc/work.h\"\nint main(int n, char **a) { work('h', n + 1); }",
            ),
            ("inc/work.h", WORK),
        ],
    );
    world
        .judge("run sum a --sanitize")
        .exits(1)
        .says("hint      inc/work.h:7:");
}
