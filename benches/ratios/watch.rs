//! How soon a verdict follows a save under `--watch`.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::{Duration, Instant};

use crate::bench::{Bench, Cost};
use crate::samples::{JudgeSamples, Samples, rounds};
use crate::sum::write_problem;
use crate::table::Row;

const TESTS: usize = 3;
const MOST_MILLISECONDS: f64 = 100.0;
/// Between two saves.
const TYPING_TIME: Duration = Duration::from_millis(200);

/// An older build may have no `--watch`, so `JUDGE_BASELINE` is not measured.
pub fn save_to_verdict(bench: &Bench) {
    write_problem(bench, "tests", TESTS);
    let save = |version: usize| {
        bench.file(
            "draft",
            format!("print(sum(map(int, input().split())))  # {version}\n"),
        );
        fs::rename(bench.path("draft"), bench.path("a.py")).unwrap();
    };
    save(0);
    // A version manager's shim would slow the plain runs, and so flatter the judge.
    bench.run(r#"sh -c 'ln -s "$(python3 -c "import sys; print(sys.executable)")" python'"#);

    let mut command = bench.judge_command(&bench.judges.this_build, "run a.py --watch -j 1");
    let mut watching = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(watching.stdout.take().unwrap()).lines();
    let mut await_verdict = || assert!(lines.any(|line| line.unwrap().contains("3/3 passed")));
    await_verdict();

    let mut judged = JudgeSamples::default();
    let mut own_runs = Samples::default();
    for round in rounds(21) {
        own_runs.add(bench.spawn_loop_with("python", Some("a.py"), "tests/0.in", TESTS));
        std::thread::sleep(TYPING_TIME);
        let saved = Instant::now();
        save(round + 1);
        await_verdict();
        judged
            .this_build
            .add(Cost::of_time(saved.elapsed().as_secs_f64()));
    }
    watching.kill().unwrap();
    watching.wait().unwrap();

    let beyond = (judged.seconds() - own_runs.seconds()) * 1e3;
    bench.table.add(&Row {
        work: "A save under --watch, Python, three tests",
        judge: &judged,
        against_seconds: own_runs.seconds(),
        figure: format!("{beyond:.0} ms beyond its runs"),
        target: format!("≤ {MOST_MILLISECONDS} ms"),
        is_met: beyond <= MOST_MILLISECONDS,
    });
}
