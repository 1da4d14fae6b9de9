//! The speed of the tools that an `input.spec` gives.
//!
//! Two rows are measured against testlib. `TESTLIB` is the folder that holds its `testlib.h`.

use crate::bench::Bench;
use crate::samples::{JudgeSamples, Samples, rounds};
use crate::sum::SUM_C;
use crate::table::Row;

const ARRAY_SPEC: &str = "n: 1..1e6\na[n]: -1e9..1e9\n";
const ARRAY_VALIDATOR: &str = r#"#include "testlib.h"
int main(int argc, char **argv) {
    registerValidation(argc, argv);
    int n = inf.readInt(1, 1000000, "n");
    inf.readEoln();
    inf.readInts(n, -1000000000, 1000000000, "a");
    inf.readEoln();
    inf.readEof();
}
"#;

const TREE_SPEC: &str = "n: 2..2e5\nrepeat n - 1:\n    u: 1..n, v: 1..n\nrequire tree(n, u, v)\n";
const TREE_GENERATOR: &str = r#"#include "testlib.h"
int main(int argc, char **argv) {
    registerGen(argc, argv, 1);
    int n = 200000;
    std::vector<int> label = rnd.perm(n, 1);
    std::vector<std::pair<int, int>> edges;
    for (int i = 1; i < n; i++) {
        edges.push_back({label[i], label[rnd.next(i)]});
        if (rnd.next(2)) std::swap(edges.back().first, edges.back().second);
    }
    shuffle(edges.begin(), edges.end());
    printf("%d\n", n);
    for (auto [u, v] : edges) printf("%d %d\n", u, v);
}
"#;

pub fn tools(bench: &Bench) {
    stress(bench);
    let Ok(folder) = std::env::var("TESTLIB") else {
        println!("TESTLIB is not set, so a spec is not measured against testlib");
        return;
    };
    for (name, code) in [("validate", ARRAY_VALIDATOR), ("generate", TREE_GENERATOR)] {
        bench.file(&format!("{name}.cpp"), code);
        bench.run(&format!(
            "g++ -O2 -std=gnu++20 -I '{folder}' {name}.cpp -o {name}"
        ));
    }
    bench.file("array.spec", ARRAY_SPEC);
    bench.file("tree.spec", TREE_SPEC);
    bench.file("nothing.c", "int main(void) {}\n");
    bench.generate(
        "--spec array.spec --reference nothing.c --out million --family random --size 1000000 --count 1",
    );
    let check = "check million --spec array.spec";
    against_testlib(
        bench,
        "Validating 10⁶ integers",
        check,
        "./validate < million/random-1.in",
    );
    let generate = "gen --spec tree.spec --out trees --family random --size 200000 --count 1";
    against_testlib(
        bench,
        "Generating a tree of 200,000 vertices",
        generate,
        "./generate 1 > tree.in",
    );
}

fn against_testlib(bench: &Bench, work: &str, arguments: &str, rival: &str) {
    let mut judged = JudgeSamples::default();
    let mut testlib = Samples::default();
    for _ in rounds(11) {
        judged.add(bench.judges, |judge| bench.judge(judge, arguments));
        testlib.add(bench.run(&format!("sh -c 'exec {rival}'")));
    }
    let ratio = judged.seconds() / testlib.seconds();
    bench.table.add(&Row {
        work,
        judge: &judged,
        against_seconds: testlib.seconds(),
        figure: format!("{ratio:.2}× testlib"),
        target: "≤ 1×".into(),
        is_met: ratio <= 1.0,
    });
}

/// The range is wide, so that few inputs are skipped for having come before.
fn stress(bench: &Bench) {
    bench.file("sum.spec", "a: 1..1e9, b: 1..1e9\n");
    bench.file("sum.in", "1 2\n");
    bench.file("sum.c", SUM_C);
    bench.run("gcc -O2 -w sum.c -o sum");
    let stress = "stress sum --spec sum.spec --reference sum.c --family random --count 2000 -j 1";
    let mut stressed = JudgeSamples::default();
    let mut bare = Samples::default();
    for _ in rounds(5) {
        stressed.add(bench.judges, |judge| bench.judge(judge, stress));
        bare.add(bench.spawn_loop("sum", "sum.in", 2000));
    }
    let ratio = stressed.seconds() / bare.seconds();
    bench.table.add(&Row {
        work: "stress, 2,000 inputs of a spec, C reference",
        judge: &stressed,
        against_seconds: bare.seconds(),
        figure: format!("{ratio:.2} bare spawns each"),
        target: "≤ 2.5".into(),
        is_met: ratio <= 2.5,
    });
}
