//! The cost of building: one contestant's edits, and a class's programs.

use std::cell::Cell;

use crate::bench::{Bench, in_two_threads};
use crate::samples::{JudgeSamples, Samples, rounds};
use crate::sum::write_problem;
use crate::table::Row;

/// `NUMBER` makes each copy a different program.
const SUM_CPP: &str = r"#include <bits/stdc++.h>
using namespace std;
int main() {
    vector<long> v(2);
    cin >> v[0] >> v[1];
    sort(v.begin(), v.end());
    map<long, int> seen;
    for (long x : v) seen[x] += NUMBER;
    cout << accumulate(v.begin(), v.end(), 0L) << endl;
}
";
const SUM_JAVA: &str = r"import java.util.*;
public class Main {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        List<Long> numbers = new ArrayList<>();
        while (in.hasNextLong()) numbers.add(in.nextLong());
        long sum = NUMBER * 0;
        for (long number : numbers) sum += number;
        System.out.println(sum);
    }
}
";
const PLAIN_CPP: &str = "g++ -O2 -std=gnu++20 -pipe -DONLINE_JUDGE";
const JAVA_TESTS: usize = 10;

/// Writes `count` different programs, each in a folder of its own, and gives their paths.
fn write_programs(bench: &Bench, name: &str, code: &str, count: usize) -> Vec<String> {
    let mut paths = Vec::new();
    for number in 0..count {
        let path = format!("p{number}/{name}");
        bench.file(&path, code.replace("NUMBER", &number.to_string()));
        paths.push(path);
    }
    paths
}

/// The time of a shell line for each of `count` programs, two at a time.
fn plain_loop(bench: &Bench, count: usize, line: &str) -> f64 {
    let cost = in_two_threads(|half| {
        let own = (half..count).step_by(2);
        own.map(|number| bench.run(&format!("sh -c 'cd p{number}; {line}'")).seconds)
            .sum()
    });
    cost.seconds
}

pub fn edit_to_verdict(bench: &Bench) {
    write_problem(bench, "tests", 3);
    let edits = Cell::new(0);
    let edit_and_judge = |judge: &_| {
        edits.set(edits.get() + 1);
        bench.file("a.cpp", SUM_CPP.replace("NUMBER", &edits.get().to_string()));
        bench.judge(judge, "run tests a.cpp")
    };
    // The first edit. The second is the round that only warms up.
    JudgeSamples::default().add(bench.judges, edit_and_judge);
    let mut judged = JudgeSamples::default();
    let mut plain = Samples::default();
    for _ in rounds(5) {
        judged.add(bench.judges, edit_and_judge);
        plain.add(bench.run(&format!("{PLAIN_CPP} a.cpp -o a")));
    }
    let ratio = judged.seconds() / plain.seconds();
    bench.table.add(&Row {
        work: "Edit to verdict, C++, from the third edit",
        judge: &judged,
        against_seconds: plain.seconds(),
        figure: format!("{ratio:.2}× plain g++"),
        target: "≤ 0.4×".into(),
        is_met: ratio <= 0.4,
    });
}

pub fn cpp_class(bench: &Bench) {
    write_problem(bench, "tests", 1);
    let sources = write_programs(bench, "a.cpp", SUM_CPP, 100);
    let plain = plain_loop(bench, sources.len(), &format!("{PLAIN_CPP} a.cpp -o a"));
    against_plain_loop(
        bench,
        "100 C++ programs, empty cache, -j 2",
        &sources,
        plain,
        3.0,
    );
}

pub fn java_class(bench: &Bench) {
    write_problem(bench, "tests", JAVA_TESTS);
    let sources = write_programs(bench, "Main.java", SUM_JAVA, 30);
    let line = "javac Main.java; for test in ../tests/*.in; do java Main < $test; done";
    let plain = plain_loop(bench, sources.len(), line);
    against_plain_loop(
        bench,
        "30 Java programs on 10 tests, -j 2",
        &sources,
        plain,
        1.3,
    );
}

fn against_plain_loop(
    bench: &Bench,
    work: &str,
    sources: &[String],
    plain_seconds: f64,
    least_speedup: f64,
) {
    let mut judged = JudgeSamples::default();
    let run = format!("run tests {} -j 2", sources.join(" "));
    judged.add(bench.judges, |judge| bench.judge(judge, &run));
    let speedup = plain_seconds / judged.seconds();
    bench.table.add(&Row {
        work,
        judge: &judged,
        against_seconds: plain_seconds,
        figure: format!("{speedup:.2}× faster than a loop"),
        target: format!("≥ {least_speedup}×"),
        is_met: speedup >= least_speedup,
    });
}
