//! The same 1,000 tiny tests under other judges, where they are installed.
//!
//! None of them confines the program.

use std::time::{Duration, SystemTime};

use serde_json::json;

use crate::bench::{Bench, Cost};
use crate::samples::{Samples, rounds};
use crate::sum::{self, SUM_C};
use crate::table::two_times;

/// Each judge's program, and the command that runs the tests with it.
const PEERS: [(&str, &str); 3] = [
    (
        "oj",
        "oj test -c ./sum -d sum-package/data/secret --format %s.%e",
    ),
    ("verifyproblem", "verifyproblem legacy -p submissions -j 1"),
    (
        "bt",
        "sh -c 'cd modern && bt run -j 1 --no-generate --no-bar submissions/accepted/sum.c'",
    ),
];

/// This repeats the work of the first row, so `JUDGE_BASELINE` is not measured again.
pub fn compare(bench: &Bench) {
    write_packages(bench);
    keep_oj_offline(bench);
    let run = "run sum-package/data/secret sum.c -j 1";
    measure(bench, "judge", || {
        bench.judge(&bench.judges.this_build, run)
    });
    for (program, command) in PEERS {
        if which::which(program).is_ok() {
            measure(bench, program, || bench.run(command));
        } else {
            println!("{program} is not installed");
        }
    }
}

fn measure(bench: &Bench, name: &str, run_tests: impl Fn() -> Cost) {
    let mut judged = Samples::default();
    let mut bare = Samples::default();
    for _ in rounds(1) {
        judged.add(run_tests());
        bare.add(bench.spawn_loop("sum", "legacy/data/secret/0.in", 1000));
    }
    let work = format!("1,000 tiny tests, one job: {name}");
    let times = two_times(&work, judged.seconds(), bare.seconds());
    let ratio = judged.seconds() / bare.seconds();
    println!("{times}  {ratio:.1}× the bare loop");
}

fn since_epoch() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap()
}

/// The same tests in the form that each judge reads.
fn write_packages(bench: &Bench) {
    write_package(bench, "legacy", "name: Sum\n");

    // BAPCtools remembers each package's uuid, and refuses to see one twice.
    let uuid = format!("0b5c7a0e-6c55-4f0b-9d0a-{:012x}", since_epoch().as_millis());
    let settings = format!("problem_format_version: 2025-09\nname: Sum\nuuid: {uuid}\n");
    write_package(bench, "modern", &settings);
    bench.file("modern/statement/problem.en.tex", "\\problemname{Sum}\n");

    // oj takes its answers from `.out` files.
    bench.run("cp -r legacy sum-package");
    bench.run("sh -c 'cd sum-package/data/secret && for a in *.ans; do mv $a ${a%ans}out; done'");
}

fn write_package(bench: &Bench, folder: &str, settings: &str) {
    sum::write_problem(bench, &format!("{folder}/data/secret"), 1000);
    bench.file(&format!("{folder}/problem.yaml"), settings);
    bench.file(&format!("{folder}/submissions/accepted/sum.c"), SUM_C);
}

/// A fresh note of the latest versions keeps oj from asking the network for them.
fn keep_oj_offline(bench: &Bench) {
    let seen = json!({"time": since_epoch().as_secs(), "version": "0.0.0"});
    let versions = json!({"online-judge-tools": seen, "online-judge-api-client": seen});
    bench.file("cache/online-judge-tools/pypi.json", versions.to_string());
}
