//! The speed of the built-in problems' solvers, and of `judge stress` on them.

use crate::bench::Bench;
use crate::samples::{JudgeSamples, Samples, rounds};
use crate::table::Row;

const PROJECT: &str = env!("CARGO_MANIFEST_DIR");
const MOST_SOLVER_MIB: f64 = 16.0;

struct SolverCase {
    work: &'static str,
    problem: &'static str,
    input: &'static str,
    /// The accepted C++ submission that the reference is measured against.
    rival: &'static str,
    least_speedup: f64,
}

const SOLVER_CASES: [SolverCase; 2] = [
    SolverCase {
        work: "Bishop 2 reference, N = 1500, 10% blocked",
        problem: "bishop2",
        input: "sparse-1.in",
        rival: "layered_bfs",
        least_speedup: 6.0,
    },
    SolverCase {
        work: "Solitaire reference, 1,000 random pairs",
        problem: "solitaire",
        input: "pairs.in",
        rival: "bidirectional_set",
        least_speedup: 50.0,
    },
];

pub fn solvers(bench: &Bench) {
    bench.generate("bishop2 --out . --family sparse --size 1500 --count 1");
    bench.generate("solitaire --out pairs --family random --size 20 --count 50");
    bench.run("sh -c 'cat pairs/*.in > pairs.in'");
    for case in &SOLVER_CASES {
        measure_solver(bench, case);
    }
}

fn measure_solver(bench: &Bench, case: &SolverCase) {
    let SolverCase {
        problem,
        input,
        rival,
        ..
    } = case;
    let source = format!("{PROJECT}/submissions/{problem}/accepted/{rival}.cpp");
    bench.run(&format!("g++ -O2 -std=gnu++20 '{source}' -o {rival}"));

    let solve = format!("solve {problem} {input}");
    let mut reference = JudgeSamples::default();
    let mut submission = Samples::default();
    for _ in rounds(11) {
        reference.add(bench.judges, |judge| bench.judge(judge, &solve));
        submission.add(bench.spawn_loop(rival, input, 1));
    }
    let speedup = submission.seconds() / reference.seconds();
    let peak = reference.peak_mib();
    bench.table.add_with_memory(&Row {
        work: case.work,
        judge: &reference,
        against_seconds: submission.seconds(),
        figure: format!("{speedup:.1}× faster, {peak:.1} MiB"),
        target: format!("≥ {}×, < {MOST_SOLVER_MIB} MiB", case.least_speedup),
        is_met: speedup >= case.least_speedup && peak < MOST_SOLVER_MIB,
    });
}

pub fn stress(bench: &Bench) {
    bench.generate("bishop2 --out . --family random --size 6 --count 1");
    bench.generate("solitaire --out . --family ladder --size 1 --count 1");
    measure_stress(bench, "bishop2", "random-1.in", 8);
    measure_stress(bench, "solitaire", "ladder-1.in", 2);
}

/// The bare loop runs on `typical_input`, which is like those that `stress` makes.
fn measure_stress(bench: &Bench, problem: &str, typical_input: &str, max_size: u32) {
    let source = format!("{PROJECT}/reference/{problem}.rs");
    bench.run(&format!("rustc -O --edition 2021 '{source}' -o solver"));

    let stress = format!("stress {problem} solver --count 2000 --max-size {max_size} -j 1");
    let mut stressed = JudgeSamples::default();
    let mut bare = Samples::default();
    for _ in rounds(5) {
        stressed.add(bench.judges, |judge| bench.judge(judge, &stress));
        bare.add(bench.spawn_loop("solver", typical_input, 2000));
    }
    let ratio = stressed.seconds() / bare.seconds();
    bench.table.add(&Row {
        work: &format!("stress, 2,000 small inputs of {problem}"),
        judge: &stressed,
        against_seconds: bare.seconds(),
        figure: format!("{ratio:.2} bare spawns each"),
        target: "≤ 3".into(),
        is_met: ratio <= 3.0,
    });
}
