//! Compilers that are missing or broken, the cache of builds, and the precompiled header.

use std::process::Stdio;

use walkdir::WalkDir;

use crate::world::{Ran, SUM_SH, World, column};

#[test]
fn a_missing_or_broken_compiler_is_never_a_compile_error() {
    let world = World::with_sum();
    world.file("a.cpp", "int main() {}");
    world.file("sum/submissions/accepted/a.cpp", "int main() {}");
    world.file("sum/submissions/accepted/p", SUM_SH);
    let with_own_tools = |arguments: &str| {
        let mut command = world.judge_command(arguments);
        Ran::of(command.env("PATH", world.path("tools/bin")))
    };

    let missing = with_own_tools("run sum a.cpp --json -");
    missing.exits(3).says("install g++");
    assert_eq!(missing.verdicts(), ["JE"]);
    with_own_tools("run sum")
        .exits(0)
        .says("skipped: C++20 needs `g++`");

    let broken_compiler = "#!/bin/sh\necho 'cannot execute cc1plus' >&2\nexit 1\n";
    world.file("tools/bin/g++", broken_compiler);
    let broken = with_own_tools("run sum a.cpp --json -");
    broken.exits(3).says("cannot build a trivial program");
    assert_eq!(broken.verdicts(), ["JE"]);
    with_own_tools("doctor")
        .exits(1)
        .says("cannot execute cc1plus");
}

/// A language whose builds can be told apart: each prints the process id of its compiler.
/// Three of them fill the cache.
const STAMPING: &str = "\
cache_limit = '1M'
[languages.stamp]
extensions = ['st']
tool = ['sh']
run = ['{tool}', '{dir}/out']
compile = ['{tool}', '-c', 'head -c 300000 /dev/zero > pad; echo echo $$ > out']
";

/// The stamp is a wrong answer, so the test's message quotes it.
fn stamp_in(ran: &Ran) -> String {
    let result = ran.exits(1).first_result();
    column(&result["tests"], "message").remove(0)
}

fn stamp_of(world: &World, source: &str) -> String {
    stamp_in(&world.judge_with_own_cache(&format!("run sum {source} --json -")))
}

/// The stamps that six commands get when they all start at once.
fn stamps_of_a_race(world: &World, source: &str) -> Vec<String> {
    let mut racers = Vec::new();
    for _ in 0..6 {
        let mut command = world.judge_command_with_own_cache(&format!("run sum {source} --json -"));
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        racers.push(command.spawn().unwrap());
    }
    let mut stamps = Vec::new();
    for racer in racers {
        let ran = Ran::from(racer.wait_with_output().unwrap());
        stamps.push(stamp_in(&ran));
    }
    stamps
}

#[test]
fn builds_are_cached_by_content_shared_safely_and_trimmed() {
    let world = World::with_sum();
    world.file("judge.toml", STAMPING);
    world.file("a.st", "a");
    world.file("same.st", "a");

    let stamps = stamps_of_a_race(&world, "a.st");
    let first = &stamps[0];
    assert!(stamps.iter().all(|stamp| stamp == first), "{stamps:?}");
    assert_eq!(&stamp_of(&world, "same.st"), first);
    for version in 0..8 {
        world.file("a.st", version.to_string());
        assert_ne!(&stamp_of(&world, "a.st"), first);
    }
    assert_eq!(world.entries("cache/judge/entries").len(), 3);
}

/// A stand-in for `bits/stdc++.h`, since the real one would take a minute here.
const SMALL_HEADER: &str = "#include <cstdio>
#ifdef MINE
const int three = 4;
#else
const int three = 3;
#endif
";

/// A program that prints the header's `three`. The number makes it differ from others.
fn user_of_header(number: u32) -> String {
    let main = format!(r#"int main() {{ printf("%d", three); return {number} * 0; }}"#);
    format!("#include <bits/stdc++.h>\n{main}\n")
}

fn precompiled_header_count(world: &World) -> usize {
    let entries = WalkDir::new(world.path("cache")).into_iter().flatten();
    entries
        .filter(|entry| entry.file_name() == "stdc++.h.gch")
        .count()
}

#[test]
fn the_precompiled_header_is_made_only_for_many_and_changes_no_program() {
    needs!("g++");
    let world = World::with_sum();
    let include = world.path("inc").display().to_string();
    let settings = format!("flags = ['-isystem', '{include}']\nreadable = ['{include}']\n");
    world.file("judge.toml", format!("[languages.cpp]\n{settings}"));
    world.file("inc/bits/stdc++.h", SMALL_HEADER);
    for number in 0..8 {
        let code = format!("// a comment\n{}", user_of_header(number));
        world.file(&format!("{number}.cpp"), code);
    }
    let run = |names: &str| world.judge_with_own_cache(&format!("run sum {names} -j 1 --json -"));

    assert_eq!(run("0.cpp 1.cpp").verdicts(), ["AC", "AC"]);
    assert_eq!(precompiled_header_count(&world), 0);

    world.file("macro.cpp", format!("#define MINE\n{}", user_of_header(0)));
    world.file("broken.cpp", user_of_header(0) + "oops");
    let many = run("2.cpp 3.cpp 4.cpp 5.cpp 6.cpp 7.cpp macro.cpp broken.cpp");
    assert_eq!(
        many.verdicts(),
        ["AC", "AC", "AC", "AC", "AC", "AC", "WA", "CE"]
    );
    assert_eq!(precompiled_header_count(&world), 1);
}
