//! The HTML report, in a real browser.

use serde_json::{Value, json};

use crate::html_browser::{Browser, DOWN, END, ENTER, ESCAPE, TAB};
use crate::reports::{WRONG_SH, hostile_world};
use crate::world::{SUM_SH, World};

const NAMES: &str = "tbody .name";

#[test]
fn the_grid_sorts_filters_and_opens_a_diff_by_mouse_and_by_keyboard() {
    needs!("chromedriver");
    let world = World::with_sum();
    world
        .file("sum/tests/2.in", "2 2\n")
        .file("sum/tests/2.ans", "4\n");
    world
        .file("s10.sh", SUM_SH)
        .file("s2.sh", "#!/bin/sh\necho 3\n")
        .file("s1.sh", WRONG_SH);
    world
        .judge("run sum s10.sh s2.sh s1.sh --all --html page.html")
        .exits(1);
    let browser = Browser::start(&world);
    browser.open(&world.path("page.html"));
    assert_eq!(browser.texts("td.test"), ["✓", "✓", "✓", "WA", "WA", "WA"]);
    assert_eq!(
        browser.texts("#scores b"),
        ["2", "", "", "", "", "", "", "", "", "", "1"]
    );
    assert_eq!(
        browser
            .texts("#times b")
            .iter()
            .flat_map(|amount| amount.parse::<u32>())
            .sum::<u32>(),
        3
    );
    assert_eq!(
        browser.texts("#most-failed :is(button, span)"),
        ["2", "2 of 3", "1", "1 of 3"]
    );

    browser.click("thead .name");
    assert_eq!(browser.texts(NAMES), ["s1.sh", "s2.sh", "s10.sh"]);
    browser.press(ENTER);
    assert_eq!(browser.texts(NAMES), ["s10.sh", "s2.sh", "s1.sh"]);
    browser.press(&[DOWN, DOWN, END, ENTER].concat());
    assert_eq!(
        browser.texts("dialog[open] :is(h2, .diff span, .input span)"),
        ["s2.sh · 2", "- 4\n", "+ 3\n", "2 2\n"]
    );
    browser.press(ESCAPE);
    assert_eq!(browser.texts("dialog[open], td:focus"), ["WA"]);

    browser.click("#search");
    browser.press("s1");
    assert_eq!(browser.texts(NAMES), ["s10.sh", "s1.sh"]);
    browser.press(&[TAB, DOWN].concat());
    assert_eq!(
        browser.texts("option:checked, tbody .name"),
        ["not accepted", "s1.sh"]
    );
    browser.press(&TAB.repeat(2));
    assert_eq!(browser.texts("#grid :focus"), ["Submission"]);
    browser.click("#most-failed button");
    assert_eq!(browser.texts(NAMES), ["s2.sh", "s1.sh"]);

    world
        .judge("run sum s10.sh s2.sh --html page.html")
        .exits(1);
    browser.open(&world.path("page.html"));
    browser.click("#only-failed");
    assert_eq!(browser.texts(".test"), ["2", "✓", "WA"]);

    let backgrounds = ["light", "dark"].map(|scheme| {
        browser.prefer(scheme);
        browser.evaluate("getComputedStyle(document.body).backgroundColor")
    });
    assert_ne!(backgrounds[0], backgrounds[1]);
    browser.assert_no_errors();
}

#[test]
fn hostile_text_stays_text_in_the_page() {
    needs!("chromedriver");
    let (world, run) = hostile_world();
    world.judge(&format!("{run} --html page.html")).exits(1);
    let browser = Browser::start(&world);
    browser.open(&world.path("page.html"));
    assert_eq!(browser.texts(NAMES)[4], "<script>alert(1)");
    browser.click("td.test");
    assert!(browser.texts("dialog .stderr")[0].contains(r"</script><!--\x00"));
    assert_eq!(browser.texts("script, thead b, dialog b").len(), 2);
    browser.assert_no_errors();
}

#[test]
fn a_failed_built_in_test_is_drawn_even_if_its_input_is_cut() {
    needs!("chromedriver");
    let world = World::new();
    let browser = Browser::start(&world);
    let draw = |problem: &str, input: &str, answer: &str| {
        world
            .file("t/1.in", input)
            .file("t/1.ans", answer)
            .file("a.sh", "#!/bin/sh\nyes NO | head -n 9\n");
        world
            .judge(&format!("run {problem} a.sh --tests t --html page.html"))
            .exits(1);
        browser.open(&world.path("page.html"));
        browser.click("td.test");
        ["rect", "rect.blocked", "circle"].map(|shape| browser.texts(shape).len())
    };
    assert_eq!(
        draw("bishop2", "3\n2 1\n2 3\n.#.\n...\n...\n", "2\n"),
        [9, 1, 2]
    );
    let wide = format!(
        "100\n1 1\n100 100\n{}",
        (".".repeat(100) + "\n").repeat(100)
    );
    assert_eq!(draw("bishop2", &wide, "1\n"), [9 * 24, 0, 1]);
    assert!(browser.texts("figcaption")[0].contains("top left 9 × 24 of 100 × 100"));
    assert_eq!(draw("bishop2", "no board\n", "1\n"), [0, 0, 0]);
    let pairs = "4 4 4 5 5 4 6 5\n2 4 3 3 3 6 4 6\n".repeat(9);
    assert_eq!(draw("solitaire", &pairs, "NO\nYES\n"), [128, 0, 8]);
    assert_eq!(
        browser.texts("figcaption"),
        ["Pair 2: start", "Pair 2: goal"]
    );
    assert_eq!(
        draw("solitaire", &pairs, &("NO\n".repeat(8) + "YES\n")),
        [0, 0, 0]
    );
    assert!(browser.texts(".boards")[0].starts_with("Pair 9 lies beyond"));
    browser.assert_no_errors();
}

/// Saved results of 100 tests each. Student N fails test N mod 100; the last two are late, and one sent nothing.
fn class_of(size: usize) -> Value {
    let names = Vec::from_iter((0..100).map(|test| format!("t{test}")));
    let result = |student: usize| {
        let tests = names.iter().enumerate().map(|(test, name)| {
            let verdict = if test == student % 100 { "WA" } else { "AC" };
            json!({"name": name, "verdict": verdict, "cpu_ms": student, "wall_ms": 1, "memory_kib": 1})
        });
        json!({"problem": "p", "submission": "a.py", "student": format!("s{student}"), "verdict": "WA", "score": 99,
            "max_score": 100, "time_limit_ms": size, "test_count": 100, "tests": Value::from_iter(tests)})
    };
    let students = (0..size).map(|student| {
        json!({"id": format!("s{student}"), "name": format!("Student {student}"), "late": student + 2 >= size,
            "grade": (student > 0).then_some(9.9), "reason": (student == 0).then_some("sent nothing"),
            "notes": ["a link was passed over"]})
    });
    let problems = json!([{"id": "p", "weight": 10, "tests": names, "samples": []}]);
    let course =
        json!({"assignment": "hw1", "problems": problems, "students": Value::from_iter(students)});
    json!({"schema": 1, "results": Value::from_iter((1..size).map(result)), "course": course})
}

#[test]
fn a_class_of_a_thousand_is_paged_and_loses_nobody() {
    needs!("chromedriver");
    let world = World::new();
    world
        .file("class.json", class_of(1000).to_string())
        .judge("report class.json --html page.html");
    assert!(world.read("page.html").len() < 3_000_000);
    let browser = Browser::start(&world);
    browser.open(&world.path("page.html"));
    assert_eq!(
        browser.texts("#totals dd, #shown"),
        ["1000", "1", "2", "9.9 / 10", "9.9 / 10", "1–100 of 1000"]
    );
    assert_eq!(browser.texts("#times b")[..3], ["99", "100", "100"]);
    assert_eq!(
        browser.texts("tbody tr:first-child :is(.name, .note)"),
        ["Student 0", "sent nothing"]
    );
    browser.click("#next");
    assert_eq!(browser.texts(NAMES)[0], "Student 100");
    browser.click("th[title=Slowest]");
    browser.press(&[ENTER, DOWN, ENTER].concat());
    assert_eq!(
        browser.texts("dialog h2, dialog .message"),
        ["Student 999 · p", "a link was passed over"]
    );
    browser.press(ESCAPE);
    browser.click("#most-failed button");
    assert_eq!(browser.texts("#shown, td:focus"), ["10 of 1000", "WA"]);
    browser.assert_no_errors();
}

#[test]
fn findings_are_listed_even_with_no_results() {
    needs!("chromedriver");
    let world = World::new();
    let finding = json!({"severity": "error", "code": "invalid-input", "file": "1.in", "line": 2, "message": "<b>"});
    world.file(
        "check.json",
        json!({"schema": 1, "results": [], "findings": [finding]}).to_string(),
    );
    world.judge("report check.json --html page.html").exits(1);
    let browser = Browser::start(&world);
    browser.open(&world.path("page.html"));
    assert_eq!(
        browser.texts("#findings:not([hidden]) :is(p, pre)"),
        ["error invalid-input 1.in:2", "<b>"]
    );
    browser.assert_no_errors();
}
