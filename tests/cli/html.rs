//! The HTML report, in a real browser.

use serde_json::{Value, json};

use crate::html_browser::{Browser, DOWN, END, ENTER, ESCAPE, TAB};
use crate::reports::{WRONG_SH, hostile_world};
use crate::world::{SUM_SH, World};

pub const NAMES: &str = "tbody .name";

/// Opens the world's `page.html`.
pub fn open_page(world: &World) -> Browser {
    let browser = Browser::start(world);
    browser.open(&world.path("page.html"));
    browser
}

fn assert_grid_and_charts(browser: &Browser) {
    assert_eq!(browser.texts("td.test"), ["✓", "✓", "✓", "WA", "WA", "WA"]);
    let score_bars = browser.texts("#scores b");
    assert_eq!(score_bars, ["2", "", "", "", "", "", "", "", "", "", "1"]);
    // An empty bar has no label.
    let time_bars = browser.texts("#times b");
    let amounts = time_bars.iter().flat_map(|label| label.parse::<u32>());
    assert_eq!(amounts.sum::<u32>(), 3);
    let most_failed = browser.texts("#most-failed :is(button, span)");
    assert_eq!(most_failed, ["2", "2 of 3", "1", "1 of 3"]);
}

fn sort_and_open_a_diff(browser: &Browser) {
    browser.click("thead .name");
    assert_eq!(browser.texts(NAMES), ["s1.sh", "s2.sh", "s10.sh"]);
    browser.press(ENTER);
    assert_eq!(browser.texts(NAMES), ["s10.sh", "s2.sh", "s1.sh"]);
    browser.press(&[DOWN, DOWN, END, ENTER].concat());
    let dialog = browser.texts("dialog[open] :is(h2, .diff span, .input span)");
    assert_eq!(dialog, ["s2.sh · 2", "- 4\n", "+ 3\n", "2 2\n"]);
    browser.press(ESCAPE);
    assert_eq!(browser.texts("dialog[open], td:focus"), ["WA"]);
}

fn filter_the_rows(browser: &Browser) {
    browser.click("#search");
    browser.press("s1");
    assert_eq!(browser.texts(NAMES), ["s10.sh", "s1.sh"]);
    browser.press(&[TAB, DOWN].concat());
    let filter_and_rows = browser.texts("option:checked, tbody .name");
    assert_eq!(filter_and_rows, ["not accepted", "s1.sh"]);
    browser.press(&TAB.repeat(2));
    assert_eq!(browser.texts("#grid :focus"), ["Submission"]);
    browser.click("#most-failed button");
    assert_eq!(browser.texts(NAMES), ["s2.sh", "s1.sh"]);
}

fn background_in(browser: &Browser, colour_scheme: &str) -> Value {
    browser.prefer(colour_scheme);
    browser.evaluate("getComputedStyle(document.body).backgroundColor")
}

#[test]
fn the_grid_sorts_filters_and_opens_a_diff_by_mouse_and_by_keyboard() {
    needs!("chromedriver");
    let world = World::with_sum();
    world.test("sum/tests/2", "2 2\n", "4\n");
    world.file("s10.sh", SUM_SH);
    world.file("s2.sh", "#!/bin/sh\necho 3\n");
    world.file("s1.sh", WRONG_SH);
    world
        .judge("run sum s10.sh s2.sh s1.sh --all --html page.html")
        .exits(1);
    let browser = open_page(&world);
    assert_grid_and_charts(&browser);
    sort_and_open_a_diff(&browser);
    filter_the_rows(&browser);

    world
        .judge("run sum s10.sh s2.sh --html page.html")
        .exits(1);
    browser.open(&world.path("page.html"));
    browser.click("#only-failed");
    assert_eq!(browser.texts(".test"), ["2", "✓", "WA"]);

    assert_ne!(
        background_in(&browser, "light"),
        background_in(&browser, "dark")
    );
    browser.assert_no_errors();
}

#[test]
fn hostile_text_stays_text_in_the_page() {
    needs!("chromedriver");
    let (world, run) = hostile_world();
    world.judge(&format!("{run} --html page.html")).exits(1);
    let browser = open_page(&world);
    assert_eq!(browser.texts(NAMES)[4], "<script>alert(1)");
    browser.click("td.test");
    assert!(browser.texts("dialog .stderr")[0].contains(r"</script><!--\x00"));
    assert_eq!(browser.texts("script, thead b, dialog b").len(), 2);
    browser.assert_no_errors();
}

/// How many shapes of each kind the page shows.
#[derive(Debug, Default, PartialEq)]
struct Drawing {
    squares: usize,
    blocked_squares: usize,
    pieces: usize,
}

/// Fails the world's test `t/1` of a built-in problem, and opens that failure.
fn draw_failure(world: &World, browser: &Browser, problem: &str) -> Drawing {
    world.file("a.sh", "#!/bin/sh\nyes NO | head -n 9\n");
    world
        .judge(&format!("run {problem} a.sh --tests t --html page.html"))
        .exits(1);
    browser.open(&world.path("page.html"));
    browser.click("td.test");
    Drawing {
        squares: browser.texts("rect").len(),
        blocked_squares: browser.texts("rect.blocked").len(),
        pieces: browser.texts("circle").len(),
    }
}

fn assert_bishop2_is_drawn(world: &World, browser: &Browser) {
    world.test("t/1", "3\n2 1\n2 3\n.#.\n...\n...\n", "2\n");
    let whole = Drawing {
        squares: 9,
        blocked_squares: 1,
        pieces: 2,
    };
    assert_eq!(draw_failure(world, browser, "bishop2"), whole);

    let row = ".".repeat(100) + "\n";
    world.test(
        "t/1",
        format!("100\n1 1\n100 100\n{}", row.repeat(100)),
        "1\n",
    );
    let corner = Drawing {
        squares: 9 * 24,
        blocked_squares: 0,
        pieces: 1,
    };
    assert_eq!(draw_failure(world, browser, "bishop2"), corner);
    assert!(browser.texts("figcaption")[0].contains("top left 9 × 24 of 100 × 100"));

    world.test("t/1", "no board\n", "1\n");
    assert_eq!(draw_failure(world, browser, "bishop2"), Drawing::default());
}

fn assert_solitaire_is_drawn(world: &World, browser: &Browser) {
    let nine_pairs = "4 4 4 5 5 4 6 5\n2 4 3 3 3 6 4 6\n".repeat(9);
    world.test("t/1", &nine_pairs, "NO\nYES\n");
    let two_boards = Drawing {
        squares: 128,
        blocked_squares: 0,
        pieces: 8,
    };
    assert_eq!(draw_failure(world, browser, "solitaire"), two_boards);
    assert_eq!(
        browser.texts("figcaption"),
        ["Pair 2: start", "Pair 2: goal"]
    );

    world.test("t/1", &nine_pairs, "NO\n".repeat(8) + "YES\n");
    assert_eq!(
        draw_failure(world, browser, "solitaire"),
        Drawing::default()
    );
    assert!(browser.texts(".boards")[0].starts_with("Pair 9 lies beyond"));
}

#[test]
fn a_failed_built_in_test_is_drawn_even_if_its_input_is_cut() {
    needs!("chromedriver");
    let world = World::new();
    let browser = Browser::start(&world);
    assert_bishop2_is_drawn(&world, &browser);
    assert_solitaire_is_drawn(&world, &browser);
    browser.assert_no_errors();
}

const CLASS_SIZE: usize = 1000;
const TEST_COUNT: usize = 100;

/// Student N fails test N mod 100, and takes N ms on every test.
fn saved_result(student: usize, test_names: &[String]) -> Value {
    let mut tests = Vec::new();
    for (test, name) in test_names.iter().enumerate() {
        let is_failed = test == student % TEST_COUNT;
        tests.push(json!({
            "name": name,
            "verdict": if is_failed { "WA" } else { "AC" },
            "cpu_ms": student,
            "wall_ms": 1,
            "memory_kib": 1,
        }));
    }
    json!({
        "problem": "p",
        "submission": "a.py",
        "student": format!("s{student}"),
        "verdict": "WA",
        "score": 99,
        "max_score": 100,
        "time_limit_ms": CLASS_SIZE,
        "test_count": TEST_COUNT,
        "tests": tests,
    })
}

/// The first student sent nothing, and the last two are late.
fn saved_student(number: usize) -> Value {
    let mut student = json!({
        "id": format!("s{number}"),
        "name": format!("Student {number}"),
        "late": number >= CLASS_SIZE - 2,
        "grade": 9.9,
        "reason": null,
        "notes": ["a link was passed over"],
    });
    if number == 0 {
        student["grade"] = Value::Null;
        student["reason"] = json!("sent nothing");
    }
    student
}

fn saved_class() -> Value {
    let test_names: Vec<String> = (0..TEST_COUNT).map(|test| format!("t{test}")).collect();
    let students: Vec<Value> = (0..CLASS_SIZE).map(saved_student).collect();
    let mut results = Vec::new();
    for student in 1..CLASS_SIZE {
        results.push(saved_result(student, &test_names));
    }
    json!({
        "schema": 1,
        "results": results,
        "course": {
            "assignment": "hw1",
            "problems": [{"id": "p", "weight": 10, "tests": test_names, "samples": []}],
            "students": students,
        },
    })
}

#[test]
fn a_class_of_a_thousand_is_paged_and_loses_nobody() {
    needs!("chromedriver");
    let world = World::new();
    world.file("class.json", saved_class().to_string());
    world.judge("report class.json --html page.html");
    assert!(world.read("page.html").len() < 3_000_000);

    let browser = open_page(&world);
    let totals = browser.texts("#totals dd, #shown");
    assert_eq!(
        totals,
        ["1000", "1", "2", "9.9 / 10", "9.9 / 10", "1–100 of 1000"]
    );
    assert_eq!(browser.texts("#times b")[..3], ["99", "100", "100"]);
    let first_row = browser.texts("tbody tr:first-child :is(.name, .note)");
    assert_eq!(first_row, ["Student 0", "sent nothing"]);
    browser.click("#next");
    assert_eq!(browser.texts(NAMES)[0], "Student 100");

    browser.click("th[title=Slowest]");
    browser.press(&[ENTER, DOWN, ENTER].concat());
    let dialog = browser.texts("dialog h2, dialog .message");
    assert_eq!(dialog, ["Student 999 · p", "a link was passed over"]);
    browser.press(ESCAPE);
    browser.click("#most-failed button");
    assert_eq!(browser.texts("#shown, td:focus"), ["10 of 1000", "WA"]);
    browser.assert_no_errors();
}

#[test]
fn findings_are_listed_even_with_no_results() {
    needs!("chromedriver");
    let finding = json!({
        "severity": "error",
        "code": "invalid-input",
        "file": "1.in",
        "line": 2,
        "message": "<b>",
    });
    let report = json!({"schema": 1, "results": [], "findings": [finding]});
    let world = World::new();
    world.file("check.json", report.to_string());
    world.judge("report check.json --html page.html").exits(1);
    let browser = open_page(&world);
    let listed = browser.texts("#findings:not([hidden]) :is(p, pre)");
    assert_eq!(listed, ["error invalid-input 1.in:2", "<b>"]);
    browser.assert_no_errors();
}
