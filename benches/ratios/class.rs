//! How the cost of grading grows with the class.

use crate::bench::Bench;
use crate::samples::JudgeSamples;
use crate::sum::{self, SUM_C};
use crate::table::Row;

const REPORTS: &str = "--json all.json --csv all.csv --html all.html --junit all.xml";

pub fn thousand_students(bench: &Bench) {
    sum::write_problem(bench, "problem", 100);
    bench.file("wrong.c", SUM_C.replace("a + b", "a % 10 + b"));
    bench.run("gcc -O2 -w wrong.c -o wrong");
    let small = grade_class(bench, 100);
    let large = grade_class(bench, 1000);

    let ratio = large.seconds() / small.seconds();
    let peak = large.peak_mib();
    // In a first round this build runs last, so the page is its own.
    let page_megabytes = bench.path("all.html").metadata().unwrap().len() as f64 / 1e6;
    bench.table.add_with_memory(&Row {
        work: "1,000 students × 100 tests against 100",
        judge: &large,
        against_seconds: small.seconds(),
        figure: format!("{ratio:.1}× the time, {peak:.0} MiB"),
        target: format!("≤ 11×, < 256 MiB (HTML: {page_megabytes:.1} MB)"),
        is_met: ratio <= 11.0 && peak < 256.0,
    });
}

/// Every student has a different executable, and every fourth fails nine tests in ten.
fn grade_class(bench: &Bench, size: usize) -> JudgeSamples {
    for student in 0..size {
        let program = if student % 4 == 0 { "wrong" } else { "sum" };
        let mut executable = bench.read(program);
        executable.extend(format!("{size} {student}").bytes());
        bench.file(&format!("class-{size}/student-{student}/a"), executable);
    }
    let grade = format!("grade problem class-{size} {REPORTS}");
    let mut graded = JudgeSamples::default();
    graded.add(bench.judges, |judge| bench.judge(judge, &grade));
    graded
}
