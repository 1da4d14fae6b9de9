//! The cost of comparing 100 MB of output with its answer.

use serde_json::Value;

use crate::bench::{Bench, Cost, Judge};
use crate::samples::{JudgeSamples, Samples, rounds};
use crate::table::Row;

/// Prints 100 MB of numbers, with the text `GAP` after each.
const PRINTER_C: &str = r#"#include <stdio.h>
int main(void) {
    unsigned x = 1;
    long bytes = 0;
    for (int i = 1; bytes < 100000000; i++) {
        x = x * 1664525 + 1013904223;
        bytes += printf("%u", x >> (8 + x % 17)) + 1;
        fputs(GAP, stdout);
    }
}
"#;

const MOST_MIB: f64 = 32.0;

struct Case {
    work: &'static str,
    program: &'static str,
    /// A standard tool that does about the same work, and its arguments.
    tool: &'static str,
    tool_arguments: &'static str,
    most_ratio: f64,
}

const CASES: [Case; 2] = [
    Case {
        work: "Comparing 100 MB, identical",
        program: "same.c",
        tool: "cmp",
        tool_arguments: "big/1.ans copy",
        most_ratio: 3.0,
    },
    Case {
        work: "Comparing 100 MB, spaced differently",
        program: "spaced.c",
        tool: "wc",
        tool_arguments: "-w copy",
        most_ratio: 1.0,
    },
];

pub fn huge_output(bench: &Bench) {
    bench.file("same.c", PRINTER_C.replace("GAP", r#"i % 10 ? " " : "\n""#));
    bench.file(
        "spaced.c",
        PRINTER_C.replace("GAP", r#"i % 3 ? "\n" : " \n""#),
    );
    bench.file("big/1.in", "");
    bench.run("gcc -O2 same.c -o same");
    bench.run("sh -c './same > big/1.ans && cp big/1.ans copy'");
    for case in &CASES {
        measure(bench, case);
    }
}

fn measure(bench: &Bench, case: &Case) {
    let mut judged = JudgeSamples::default();
    let mut tool = Samples::default();
    for _ in rounds(5) {
        judged.add(bench.judges, |judge| cost_of_comparing(bench, judge, case));
        tool.add(bench.run(&format!("{} {}", case.tool, case.tool_arguments)));
    }
    let ratio = judged.seconds() / tool.seconds();
    let peak = judged.peak_mib();
    bench.table.add_with_memory(&Row {
        work: case.work,
        judge: &judged,
        against_seconds: tool.seconds(),
        figure: format!("{ratio:.2}× {}, {peak:.0} MiB", case.tool),
        target: format!("≤ {}×, < {MOST_MIB} MiB", case.most_ratio),
        is_met: ratio <= case.most_ratio && peak < MOST_MIB,
    });
}

/// The program's own time is taken out, since the standard tools have no program to run.
fn cost_of_comparing(bench: &Bench, judge: &Judge, case: &Case) -> Cost {
    let run = format!(
        "run big {} --time-limit 20s --json result.json",
        case.program
    );
    let mut cost = bench.judge(judge, &run);
    let report: Value = serde_json::from_slice(&bench.read("result.json")).unwrap();
    let test = &report["results"][0]["tests"][0];
    cost.seconds -= test["wall_ms"].as_f64().unwrap() / 1e3;
    cost
}
