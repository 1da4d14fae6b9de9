//! How the cost of grading grows with the class, and how soon its page opens.

use crate::bench::Bench;
use crate::samples::{JudgeSamples, Samples, rounds};
use crate::sum;
use crate::table::Row;

const TESTS: usize = 20;
const REPORTS: &str = "--json all.json --csv all.csv --html all.html --junit all.xml \
    --markdown all.md --feedback feedback.zip --gradebook book.csv --gradebook-out filled.csv";
const CHROMIUM: &str = "chromium --headless --no-sandbox --disable-gpu \
    --disable-background-networking --user-data-dir=profile --window-size=1280,900";
/// With these, a student's source is about 1.5 kB, as in a first course.
const UNUSED_FUNCTIONS: usize = 20;

pub fn large_classes(bench: &Bench) {
    sum::write_problem(bench, "problem", TESTS);
    let small = grade_class(bench, 1000);
    // In a first round this build runs last, so the page is its own.
    open_page(bench);
    let large = grade_class(bench, 10_000);

    let ratio = large.seconds() / small.seconds();
    let peak = large.peak_mib();
    bench.table.add_with_memory(&Row {
        work: "10,000 students × 20 tests against 1,000",
        judge: &large,
        against_seconds: small.seconds(),
        figure: format!("{ratio:.1}× the time, {peak:.0} MiB"),
        target: "≤ 11×, < 256 MiB".into(),
        is_met: ratio <= 11.0 && peak < 256.0,
    });
}

/// Every student has a different script. Every fourth has one of ten mistakes, and fails most tests.
fn grade_class(bench: &Bench, size: usize) -> JudgeSamples {
    let mut gradebook = String::from("id,problem\n");
    for student in 0..size {
        let mut script = String::from("#!/bin/sh\n");
        for function in 0..UNUSED_FUNCTIONS {
            script += &format!(
                "step_{function}() {{ if [ \"$1\" -gt {student} ]; then echo \"$1 of {size}\"; fi; }}\n"
            );
        }
        let modulus = if student % 4 == 0 {
            student / 4 % 10 + 1
        } else {
            TESTS
        };
        script += &format!("read a b\necho $((a % {modulus} + b))\n");
        bench.file(&format!("class-{size}/student-{student}/sum.sh"), script);
        gradebook += &format!("student-{student},\n");
    }
    bench.file("book.csv", gradebook);
    let grade = format!("grade problem class-{size} {REPORTS} --sources sources-{size}");
    let mut graded = JudgeSamples::default();
    graded.add(bench.judges, |judge| bench.judge(judge, &grade));
    graded
}

/// From the start of the browser to a picture of the page. An empty page shows the browser's share.
fn open_page(bench: &Bench) {
    bench.file("empty.html", "<!doctype html><title>empty</title>");
    let open = |page: &str| bench.run(&format!("{CHROMIUM} --screenshot=page.png {page}"));
    let mut empty = Samples::default();
    let mut report = JudgeSamples::default();
    for _ in rounds(5) {
        empty.add(open("empty.html"));
        report.add(bench.judges, |_| open("all.html"));
    }
    let megabytes = bench.path("all.html").metadata().unwrap().len() as f64 / 1e6;
    bench.table.add(&Row {
        work: "Opening the HTML of 1,000 students",
        judge: &report,
        against_seconds: empty.seconds(),
        figure: format!("{:.2} s for {megabytes:.1} MB", report.seconds()),
        target: "≤ 2 s, with the browser's start".into(),
        is_met: report.seconds() <= 2.0,
    });
}
