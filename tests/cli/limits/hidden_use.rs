//! Memory and files that a process's own figures do not show.

use super::c_solution;
use crate::world::{Ran, World};

const SHARED: &str = "
    #define MIB (1L << 20)
    #define SHARED(size) mmap(0, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0)
";

/// Each keeps 400 MiB, of which no more than 20 MiB are ever resident.
const WAYS_TO_HIDE_MEMORY: [&str; 4] = [
    "char *p = SHARED(20 * MIB); memset(p, 1, 20 * MIB); madvise(p, 20 * MIB, MADV_DONTNEED);",
    "char *p = SHARED(20 * MIB); memset(p, 1, 20 * MIB); munmap(p + 4096, 20 * MIB - 4096);",
    "char *p = SHARED(20 * MIB); if (!fork()) { memset(p, 1, 20 * MIB); _exit(0); } wait(0);",
    r#"char name[9]; sprintf(name, "/%d", i);
    int file = shm_open(name, O_RDWR | O_CREAT, 0600);
    ftruncate(file, 20 * MIB);
    char *p = mmap(0, 20 * MIB, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    memset(p, 1, 20 * MIB);
    munmap(p, 20 * MIB);"#,
];

#[test]
fn shared_memory_counts_though_it_is_not_resident() {
    needs!("gcc");
    let world = World::with_sum();
    let options = "--memory-limit 64M --time-limit 10s";
    for way in WAYS_TO_HIDE_MEMORY {
        let code = format!("{SHARED} for (int i = 0; i < 20; i++) {{ {way} }} usleep(100000);");
        world.expect("MLE", "a.c", c_solution(&code), options);
        world
            .judge_without("tree-limits", &format!("run sum a.c {options}"))
            .exits(0);
    }
}

#[test]
fn shared_memory_counts_once_and_only_while_it_is_in_use() {
    needs!("gcc");
    let world = World::with_sum();
    for work in [
        "char *p = SHARED(4096 * MIB); memset(p, 1, MIB); usleep(100000);",
        "for (int i = 0; i < 30; i++) {
            char *p = SHARED(20 * MIB); memset(p, 1, 20 * MIB); munmap(p, 20 * MIB);
        }",
        "char *p = SHARED(200 * MIB); memset(p, 1, 200 * MIB);
        for (int i = 0; i < 4; i++) if (!fork()) { memset(p, i, 200 * MIB); usleep(99000); _exit(0); }
        while (wait(0) > 0);",
    ] {
        world.expect("AC", "a.c", c_solution(&format!("{SHARED} {work}")), "--time-limit 10s");
    }
}

#[test]
fn children_that_share_most_of_the_limit_and_exit_are_never_mle() {
    needs!("gcc");
    let world = World::with_sum();
    world.repeat_sum_test(12);
    let code = c_solution(
        "fill(200);
        for (int i = 0; i < 4; i++) if (!fork()) { usleep(300000); _exit(0); }
        while (wait(0) > 0);",
    );
    world.expect("AC", "a.c", code, "--time-limit 10s -j 3");
}

const WRITE_30_MIB: &str = r#"
    static char block[1 << 20];
    for (int i = 0; i < 30; i++) {
        char name[9];
        sprintf(name, "%d", i);
        int file = creat(name, 0600);
        write(file, block, sizeof block);
        close(file);
    }"#;

#[test]
fn files_count_wherever_they_are_hidden_and_are_cleared_away() {
    needs!("gcc");
    for world in World::of_each_user() {
        std::fs::create_dir(world.path("tmp")).unwrap();
        for hiding in [
            r#"for (int i = 0; i < 3000; i++) { mkdir("d", 0700); chdir("d"); }"#,
            r#"mkdir("unlisted", 0300); chdir("unlisted");"#,
        ] {
            world.file("a.c", c_solution(&format!("{hiding} {WRITE_30_MIB}")));
            let mut run = world.judge_command("run sum a.c --output-limit 20M --json -");
            let ran = Ran::of(run.env("TMPDIR", world.path("tmp")));
            assert_eq!(ran.verdicts(), ["OLE"], "{hiding}: {ran}");
            assert_eq!(world.entries("tmp").len(), 0);
        }
        // A mode written without its leading zero is a common slip, and hides nothing.
        world.expect(
            "AC",
            "a.c",
            c_solution(r#"mkdir("a", 777); mkdir("b", 0);"#),
            "",
        );
    }
}
