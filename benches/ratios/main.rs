//! Prints each speed target as a ratio against other work that is measured in the same run.
//!
//! `cargo bench` runs every row; `cargo bench -- solvers stress` runs those named.
//! With `JUDGE_BASELINE=PATH`, that binary is measured too, and a second table compares the two.

mod bench;
mod builds;
mod built_in;
mod class;
mod comparison;
mod peers;
mod samples;
mod spec;
mod sum;
mod table;
mod watch;

use bench::{Bench, Judges};
use table::Table;

type Measure = fn(&Bench);

const GROUPS_OF_ROWS: [(&str, Measure); 11] = [
    ("tests", sum::tiny_tests),
    ("edit", builds::edit_to_verdict),
    ("watch", watch::save_to_verdict),
    ("header", builds::cpp_class),
    ("java", builds::java_class),
    ("compare", comparison::huge_output),
    ("solvers", built_in::solvers),
    ("stress", built_in::stress),
    ("spec", spec::tools),
    ("class", class::large_classes),
    ("peers", peers::compare),
];

fn main() {
    // Cargo adds flags of its own, such as `--bench`.
    let arguments = std::env::args().skip(1);
    let wanted: Vec<String> = arguments.filter(|word| !word.starts_with('-')).collect();
    let judges = Judges::from_environment();
    let table = Table::default();
    for (name, measure) in GROUPS_OF_ROWS {
        if wanted.is_empty() || wanted.iter().any(|wanted_name| wanted_name == name) {
            measure(&Bench::new(&judges, &table));
        }
    }
    table.print_comparisons();
}
