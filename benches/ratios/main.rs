//! Prints each speed target as a ratio against its baseline, both measured in this run.
//!
//! `cargo bench` runs every row; `cargo bench -- solvers stress` runs those named.

mod bench;
mod peers;

use std::fs;

use bench::{Bench, medians};

const PROJECT: &str = env!("CARGO_MANIFEST_DIR");
const SUM: &str = "#include <stdio.h>\nint main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }\n";

type Row = (&'static str, fn(&Bench));

fn main() {
    let rows: [Row; 7] = [
        ("tests", tiny_tests),
        ("header", precompiled_header),
        ("compare", comparison),
        ("solvers", solvers),
        ("stress", stress),
        ("class", class),
        ("peers", peers::compare),
    ];
    let wanted: Vec<String> = std::env::args()
        .skip(1)
        .filter(|argument| !argument.starts_with('-'))
        .collect();
    for (_, measure) in rows
        .iter()
        .filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|wanted| wanted == name))
    {
        measure(&Bench::new());
    }
}

fn row(work: &str, ours: f64, baseline: f64, figure: String, target: &str, is_met: bool) {
    let mark = if is_met { "met" } else { "MISSED" };
    println!(
        "{work:44} {:9.1} ms against {:9.1} ms  {figure:26} {mark:6} {target}",
        ours * 1e3,
        baseline * 1e3
    );
}

/// `count` tests of A+B in `folder`, and the program as `sum.c` and `sum`.
fn sum_problem(bench: &Bench, folder: &str, count: usize) {
    for number in 0..count {
        bench.file(&format!("{folder}/{number}.in"), format!("{number} 2\n"));
        bench.file(
            &format!("{folder}/{number}.ans"),
            format!("{}\n", number + 2),
        );
    }
    bench.file("sum.c", SUM);
    bench.run("gcc -O2 -w sum.c -o sum");
}

fn tiny_tests(bench: &Bench) {
    sum_problem(bench, "many", 1000);
    sum_problem(bench, "one", 1);
    let [bare, one_job, two_jobs, bare_twice] = medians(
        11,
        [
            &|| bench.spawn_loop("sum", "one/0.in", 1000),
            &|| {
                bench
                    .run("judge run many sum.c -j 1 --sandbox strict")
                    .seconds
            },
            &|| {
                bench
                    .run("judge run many sum.c -j 2 --sandbox strict")
                    .seconds
            },
            &|| bench::in_two_threads(|_| bench.spawn_loop("sum", "one/0.in", 500)),
        ],
    );
    let (ratio, speedup) = (one_job / bare, one_job / two_jobs);
    row(
        "1,000 tiny tests, -j 1",
        one_job,
        bare,
        format!("{ratio:.2}× the bare loop"),
        "≤ 2.5×",
        ratio <= 2.5,
    );
    let target = format!("≥ 1.7× (the bare loop gains {:.2}×)", bare / bare_twice);
    row(
        "1,000 tiny tests, -j 2",
        two_jobs,
        one_job,
        format!("{speedup:.2}× faster"),
        &target,
        speedup >= 1.7,
    );
    let [spawn, single] = medians(
        101,
        [&|| bench.spawn_loop("sum", "one/0.in", 10) / 10.0, &|| {
            bench.run("judge run one sum.c").seconds
        }],
    );
    row(
        "One tiny test, already built",
        single,
        spawn,
        format!("{:.1} bare spawns", single / spawn),
        "≤ 20",
        single / spawn <= 20.0,
    );
}

fn precompiled_header(bench: &Bench) {
    sum_problem(bench, "one", 1);
    let names: Vec<String> = (0..30).map(|number| format!("p{number}.cpp")).collect();
    for (number, name) in names.iter().enumerate() {
        let body = format!(
            "vector<long> v(2); cin >> v[0] >> v[1]; sort(v.begin(), v.end());\n\
             map<long, int> seen; for (long x : v) seen[x] += {number}; cout << accumulate(v.begin(), v.end(), 0L) << endl;"
        );
        bench.file(
            name,
            format!("#include <bits/stdc++.h>\nusing namespace std;\nint main() {{ {body} }}\n"),
        );
    }
    let compile = |name| {
        bench
            .run(&format!(
                "g++ -O2 -std=gnu++20 -pipe -DONLINE_JUDGE {name} -o {name}.out"
            ))
            .seconds
    };
    let plain = bench::in_two_threads(|half| names.iter().skip(half).step_by(2).map(compile).sum());
    let ours = bench
        .run(&format!("judge run one {} -j 2", names.join(" ")))
        .seconds;
    row(
        "30 C++ programs, empty cache, -j 2",
        ours,
        plain,
        format!("{:.2}× faster than g++", plain / ours),
        "≥ 2×",
        plain / ours >= 2.0,
    );
}

/// The program's own time is taken out, since the baselines have no program to run.
fn comparison(bench: &Bench) {
    let printer = "#include <stdio.h>\nint main(void) { unsigned x = 1; long bytes = 0; for (int i = 1; bytes < 100000000; i++) {\n\
        x = x * 1664525 + 1013904223; bytes += printf(\"%u\", x >> (8 + x % 17)) + 1; fputs(GAP, stdout); } }\n";
    bench.file("same.c", printer.replace("GAP", r#"i % 10 ? " " : "\n""#));
    bench.file(
        "spaced.c",
        printer.replace("GAP", r#"i % 3 ? "\n" : " \n""#),
    );
    bench.file("big/1.in", "");
    bench.run("gcc -O2 same.c -o same");
    bench.run("sh -c './same > big/1.ans && cp big/1.ans copy'");
    for (program, baseline, most, work) in [
        ("same.c", "cmp big/1.ans copy", 3.0, "identical"),
        ("spaced.c", "wc -w copy", 1.0, "spaced differently"),
    ] {
        let peak = std::cell::Cell::new(0.0);
        let judged = || {
            let run = bench.run(&format!(
                "judge run big {program} --time-limit 20s --json result.json"
            ));
            let result: serde_json::Value =
                serde_json::from_slice(&fs::read(bench.path("result.json")).unwrap()).unwrap();
            // The last run's, since the first includes the compiler.
            peak.set(run.peak_mib);
            run.seconds
                - result["results"][0]["tests"][0]["wall_ms"]
                    .as_f64()
                    .unwrap()
                    / 1e3
        };
        let [ours, theirs] = medians(5, [&judged, &|| bench.run(baseline).seconds]);
        let figure = format!(
            "{:.2}× {}, {:.0} MiB",
            ours / theirs,
            &baseline[..3].trim(),
            peak.get()
        );
        row(
            &format!("Comparing 100 MB, {work}"),
            ours,
            theirs,
            figure,
            &format!("≤ {most}×, < 32 MiB"),
            ours / theirs <= most && peak.get() < 32.0,
        );
    }
}

fn solvers(bench: &Bench) {
    bench.run("judge gen bishop2 --out . --family sparse --size 1500 --count 1");
    bench.run("judge gen solitaire --out pairs --family random --size 20 --count 50");
    bench.run("sh -c 'cat pairs/*.in > pairs.in'");
    for (problem, input, baseline, work, least) in [
        (
            "bishop2",
            "sparse-1.in",
            "layered_bfs",
            "Bishop 2 reference, N = 1500, 10% blocked",
            6.0,
        ),
        (
            "solitaire",
            "pairs.in",
            "bidirectional_set",
            "Solitaire reference, 1,000 random pairs",
            50.0,
        ),
    ] {
        bench.run(&format!(
            "g++ -O2 -std=gnu++20 '{PROJECT}/submissions/{problem}/accepted/{baseline}.cpp' -o {baseline}"
        ));
        let solve = || bench.run(&format!("judge solve {problem} {input}"));
        let [ours, theirs] = medians(
            11,
            [&|| solve().seconds, &|| {
                bench.spawn_loop(baseline, input, 1)
            }],
        );
        let (speedup, peak) = (theirs / ours, solve().peak_mib);
        row(
            work,
            ours,
            theirs,
            format!("{speedup:.1}× faster, {peak:.1} MiB"),
            &format!("≥ {least}×, < 16 MiB"),
            speedup >= least && peak < 16.0,
        );
    }
}

fn stress(bench: &Bench) {
    bench.run("judge gen bishop2 --out . --family random --size 6 --count 1");
    bench.run("judge gen solitaire --out . --family ladder --size 1 --count 1");
    for (problem, input, size) in [
        ("bishop2", "random-1.in", 8),
        ("solitaire", "ladder-1.in", 2),
    ] {
        bench.run(&format!(
            "rustc -O --edition 2021 '{PROJECT}/reference/{problem}.rs' -o solver"
        ));
        let command = format!("judge stress {problem} solver --count 2000 --max-size {size} -j 1");
        let [ours, bare] = medians(
            5,
            [&|| bench.run(&command).seconds, &|| {
                bench.spawn_loop("solver", input, 2000)
            }],
        );
        row(
            &format!("stress, 2,000 small inputs of {problem}"),
            ours,
            bare,
            format!("{:.2} bare spawns each", ours / bare),
            "≤ 3",
            ours / bare <= 3.0,
        );
    }
}

/// Every student has a different executable, and every fourth fails nine tests in ten.
fn class(bench: &Bench) {
    sum_problem(bench, "problem", 100);
    bench.file("wrong.c", SUM.replace("a + b", "a % 10 + b"));
    bench.run("gcc -O2 -w wrong.c -o wrong");
    let programs = ["wrong", "sum", "sum", "sum"].map(|name| fs::read(bench.path(name)).unwrap());
    let [small, large] = [100, 1000].map(|students: usize| {
        for student in 0..students {
            bench.file(
                &format!("class-{students}/student-{student}/a"),
                [&programs[student % 4], format!("{students} {student}").as_bytes()].concat(),
            );
        }
        bench.run(&format!(
            "judge grade problem class-{students} --json all.json --csv all.csv --html all.html --junit all.xml"
        ))
    });
    let (ratio, page) = (
        large.seconds / small.seconds,
        fs::metadata(bench.path("all.html")).unwrap().len(),
    );
    let figure = format!("{ratio:.1}× the time, {:.0} MiB", large.peak_mib);
    let target = format!("≤ 11×, < 256 MiB (HTML: {:.1} MB)", page as f64 / 1e6);
    row(
        "1,000 students × 100 tests against 100",
        large.seconds,
        small.seconds,
        figure,
        &target,
        ratio <= 11.0 && large.peak_mib < 256.0,
    );
}
