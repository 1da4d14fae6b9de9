//! Nothing is lost: the journal, shards, and `judge report`.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::course::{HALF_SH, WRONG_SH, grades, two_tests};
use crate::world::{JUDGE, Ran, SUM_SH, World};

fn class_of(size: usize) -> World {
    let world = two_tests();
    for index in 0..size {
        world.file(
            &format!("class/s{index}.sh"),
            format!("{}# {index}\n", [SUM_SH, HALF_SH, WRONG_SH][index % 3]),
        );
    }
    world
}

/// With a cache of its own, so that the journal can be found.
fn grade(world: &World, options: &str) -> Command {
    let mut command = world.judge_command(&format!("grade sum class {options}"));
    command.env("XDG_CACHE_HOME", world.path("cache"));
    command
}

fn journal(world: &World) -> Option<PathBuf> {
    let mut paths = fs::read_dir(world.path("cache/judge/journals"))
        .ok()?
        .map(|entry| entry.unwrap().path());
    paths.find(|path| {
        path.extension()
            .is_some_and(|extension| extension == "jsonl")
    })
}

#[test]
fn killed_at_random_points_and_resumed_it_gives_the_same_gradebook() {
    let world = class_of(60);
    world.judge("grade sum class --csv whole.csv").exits(0);
    let records = || {
        journal(&world)
            .and_then(|path| fs::read_to_string(path).ok())
            .map_or(0, |text| text.matches('\n').count())
    };
    let mut luck = 1505_u64;
    for round in 0..8 {
        luck = luck.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        let mut child = grade(&world, "--resume")
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        while records() < 4 * round && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(1));
        }
        std::thread::sleep(Duration::from_micros((luck >> 33) % 15_000));
        child.kill().unwrap();
        child.wait().unwrap();
    }
    Ran::of(&mut grade(&world, "--resume --csv resumed.csv"))
        .exits(0)
        .never_says(" 0 results kept");
    assert_eq!(world.read("resumed.csv"), world.read("whole.csv"));
}

#[test]
fn resume_redoes_only_what_is_unfinished_or_changed() {
    let world = class_of(3);
    world.file("judge.toml", "cache_limit = \"1K\"");
    let resume = |options: &str, note: &str| {
        grades(
            Ran::of(&mut grade(&world, &format!("--resume --json - {options}")))
                .exits(0)
                .says(note),
        )
    };
    Ran::of(&mut grade(&world, "")).exits(0);
    assert_eq!(
        resume("", "3 results kept from the journal, 0 to judge"),
        ["s0=100", "s1=50", "s2=0"]
    );
    let whole = fs::read(journal(&world).unwrap()).unwrap();
    fs::write(journal(&world).unwrap(), &whole[..whole.len() - 9]).unwrap();
    resume("", "2 results kept from the journal, 1 to judge");
    world.file("class/s2.sh", SUM_SH);
    assert_eq!(resume("", "1 to judge"), ["s0=100", "s1=50", "s2=100"]);
    resume("--shard 1/1", "3 to judge");
    resume("", ", 0 to judge");
    world.file("sum/tests/2.ans", "3\n");
    assert_eq!(resume("", "3 to judge"), ["s0=50", "s1=100", "s2=50"]);
    resume("--time-limit 3s", "3 to judge");
    world
        .file("sum/problem.toml", "checker = \"check.sh\"")
        .file("sum/check.sh", "#!/bin/sh\nexit 1\n");
    resume("", "3 to judge");
    world.file("sum/check.sh", "#!/bin/sh\nexit 0\n");
    assert_eq!(resume("", "3 to judge"), ["s0=100", "s1=100", "s2=100"]);
}

#[test]
fn four_shards_under_gnu_parallel_merge_to_the_whole_class() {
    needs!("parallel");
    let world = class_of(14);
    world
        .file("roster.csv", "id\ns0\nabsent\n")
        .file("class/paper.pdf", "%PDF");
    world
        .judge("grade sum class --roster roster.csv --csv whole.csv")
        .exits(1);
    let job = "-q -j4 JUDGE grade sum class --roster roster.csv -j1 --shard {}/4 --json {}.json ::: 1 2 3 4";
    let words = job
        .split(' ')
        .map(|word| if word == "JUDGE" { JUDGE } else { word });
    Ran::of(
        world
            .command("parallel")
            .env("PARALLEL_HOME", world.path(""))
            .args(words),
    )
    .says("shard 4/4");
    world
        .judge("report 3.json 1.json 4.json 2.json --csv merged.csv --json all.json")
        .exits(1);
    assert_eq!(world.read("merged.csv"), world.read("whole.csv"));
    assert_eq!(
        world.judge("report all.json --csv -").stdout,
        world.read("whole.csv")
    );
}

#[test]
fn missing_repeated_and_mismatched_shards_are_refused() {
    let world = class_of(4);
    let shard = |options: &str| {
        grades(
            world
                .judge(&format!("grade sum class {options} --json -"))
                .exits(0),
        )
    };
    let refused = |options: &str, complaint: &str| {
        world
            .judge(&format!("grade sum class --json other.json {options}"))
            .exits(0);
        world
            .judge("report 1.json other.json --csv grades.csv")
            .exits(2)
            .says(complaint);
    };
    let before = shard("--shard 1/2");
    world
        .judge("grade sum class --shard 1/2 --json 1.json")
        .exits(0);
    world
        .judge("report 1.json")
        .exits(2)
        .says("missing shards: `2/2`");
    refused("--shard 1/2", "shard 1/2 is repeated");
    refused("--shard 2/3", "the number of shards");
    refused("--shard 2/2 --time-limit 3s", "the tests, limits");
    world.file("class/newcomer.sh", SUM_SH);
    refused("--shard 2/2", "who is in the class");
    assert!(!world.path("grades.csv").exists());
    assert_eq!(
        shard("--shard 1/2")
            .into_iter()
            .filter(|row| row.starts_with('s'))
            .collect::<Vec<_>>(),
        before
    );

    world
        .judge("grade sum class --shard 2/2 --json 2.json")
        .exits(0);
    world.file(
        "2.json",
        world
            .read("2.json")
            .replace("\"layout\"", "\"unfinished\":true,\"layout\""),
    );
    world
        .judge("report 2.json")
        .exits(2)
        .says("--shard 2/2 --resume");
}

#[test]
fn results_of_run_are_merged_too() {
    let world = class_of(2);
    world.judge("run sum class/s0.sh --json a.json").exits(0);
    world.judge("run sum class/s1.sh --json b.json").exits(1);
    assert_eq!(
        world
            .judge("report a.json b.json --json -")
            .exits(1)
            .verdicts(),
        ["AC", "WA"]
    );
    world.judge("report a.json").exits(0).says("class/s0.sh");
    world
        .judge("report a.json a.json")
        .exits(2)
        .says("give each result once");
    world
        .judge("report a.json --feedback out")
        .exits(2)
        .says("no students");
    world.judge("grade sum class --json class.json").exits(0);
    world
        .judge("report a.json class.json")
        .exits(2)
        .says("is not from `judge grade`");
    world
        .file("cut.json", &world.read("a.json")[..40])
        .judge("report cut.json")
        .exits(2)
        .says("cut.json: not results");
}
