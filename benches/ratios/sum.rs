//! The cost of a test, measured on A+B.

use crate::bench::{Bench, in_two_threads};
use crate::samples::{JudgeSamples, Samples, rounds};
use crate::table::Row;

pub const SUM_C: &str = r#"#include <stdio.h>
int main(void) { int a, b; scanf("%d %d", &a, &b); printf("%d\n", a + b); }
"#;

/// Writes `count` tests of A+B in `folder`, and the program as `sum.c` and `sum`.
pub fn write_problem(bench: &Bench, folder: &str, count: usize) {
    for number in 0..count {
        let answer = number + 2;
        bench.file(&format!("{folder}/{number}.in"), format!("{number} 2\n"));
        bench.file(&format!("{folder}/{number}.ans"), format!("{answer}\n"));
    }
    bench.file("sum.c", SUM_C);
    bench.run("gcc -O2 -w sum.c -o sum");
}

pub fn tiny_tests(bench: &Bench) {
    write_problem(bench, "many", 1000);
    write_problem(bench, "one", 1);
    thousand_tests(bench);
    one_test(bench);
}

fn thousand_tests(bench: &Bench) {
    let mut bare = Samples::default();
    let mut one_job = JudgeSamples::default();
    let mut two_jobs = JudgeSamples::default();
    let mut bare_in_two_threads = Samples::default();
    let run = "run many sum.c --sandbox strict";
    let half_of_bare_loop = |_| bench.spawn_loop("sum", "one/0.in", 500).seconds;
    for _ in rounds(11) {
        bare.add(bench.spawn_loop("sum", "one/0.in", 1000));
        one_job.add(bench.judges, |judge| {
            bench.judge(judge, &format!("{run} -j 1"))
        });
        two_jobs.add(bench.judges, |judge| {
            bench.judge(judge, &format!("{run} -j 2"))
        });
        bare_in_two_threads.add(in_two_threads(half_of_bare_loop));
    }

    let ratio = one_job.seconds() / bare.seconds();
    bench.table.add(&Row {
        work: "1,000 tiny tests, -j 1",
        judge: &one_job,
        against_seconds: bare.seconds(),
        figure: format!("{ratio:.2}× the bare loop"),
        target: "≤ 1.25×".into(),
        is_met: ratio <= 1.25,
    });

    let speedup = one_job.seconds() / two_jobs.seconds();
    let bare_speedup = bare.seconds() / bare_in_two_threads.seconds();
    bench.table.add(&Row {
        work: "1,000 tiny tests, -j 2",
        judge: &two_jobs,
        against_seconds: one_job.seconds(),
        figure: format!("{speedup:.2}× faster"),
        target: format!("≥ 1.7× (the bare loop gains {bare_speedup:.2}×)"),
        is_met: speedup >= 1.7,
    });
}

fn one_test(bench: &Bench) {
    let mut ten_spawns = Samples::default();
    let mut judged = JudgeSamples::default();
    for _ in rounds(101) {
        ten_spawns.add(bench.spawn_loop("sum", "one/0.in", 10));
        judged.add(bench.judges, |judge| bench.judge(judge, "run one sum.c"));
    }
    let one_spawn = ten_spawns.seconds() / 10.0;
    let spawns = judged.seconds() / one_spawn;
    bench.table.add(&Row {
        work: "One tiny test, already built",
        judge: &judged,
        against_seconds: one_spawn,
        figure: format!("{spawns:.1} bare spawns"),
        target: "≤ 20".into(),
        is_met: spawns <= 20.0,
    });
}
