//! How the YAML files of a Kattis package are read.

use crate::world::World;

const MODERN: &str = "problem_format_version: 2025-09\nlimits:\n  time_limit: 5\n";

#[test]
fn arguments_and_constants_arrive_as_typed() {
    let world = World::new();
    let constants = "constants: {a: 1.50, b: 010, c: no, d: {value: 1e9, hex: 0x1F}}\n";
    world.file("k/problem.yaml", format!("{MODERN}{constants}"));
    world.file(
        "k/data/secret/test_group.yaml",
        "args: [n, y, 1.50, 010, null, {{a}}, {{b}}, {{c}}, {{d}}, {{d.hex}}]\n",
    );
    let typed = "n y 1.50 010 null 1.50 010 no 1e9 0x1F\n";
    world.test("k/data/secret/1", "\n", typed);
    world.file("echo.sh", "echo \"$@\"\n");
    world.judge("run k echo.sh --compare exact").exits(0);
}

#[test]
fn an_error_names_the_line_of_its_own_key() {
    let world = World::new();
    world.test("k/data/secret/1", "1 2\n", "3\n");
    let yaml = "# memory: 1\nlimits:\n  validation_memory: 512\n  memory: lots\n";
    world.file("k/problem.yaml", yaml);
    world
        .judge("show k")
        .exits(2)
        .says("problem.yaml:4: `memory` must be a number");
}

#[test]
fn show_times_no_solution_to_work_out_a_limit() {
    let world = World::new();
    world.file("k/problem.yaml", "name: Slow\n");
    world.test("k/data/sample/1", "1 2\n", "3\n");
    world.test("k/data/secret/1", "1 2\n", "3\n");
    world.file("k/submissions/accepted/a.sh", "sleep 20; echo 3\n");
    world
        .judge("show k --json k.json")
        .exits(0)
        .says("derived time")
        .says("gives no time limit")
        .says("1 2");
    assert!(world.read_json("k.json")["time_limit_ms"].is_null());
    world.judge("show k --time-limit 3s").exits(0).says("(3 s,");
}
