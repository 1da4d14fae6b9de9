//! The HTML report of a class, in a real browser: its mistakes, its sources and its addresses.

use crate::course::{HALF_SH, two_tests};
use crate::html::{NAMES, open_page};
use crate::html_browser::{Browser, ESCAPE};
use crate::world::{SUM_SH, World};

const TITLE: &str = "dialog[open] h2";
const CRASH: &str = "# adds up\nprint('so far')\nprint([][0], \"</script>\")\n";

fn graded(world: &World) -> Browser {
    world.judge("grade sum class --html page.html").exits(0);
    open_page(world)
}

/// Three students share a compile error, two a wrong answer, and `José` alone crashes.
fn small_class() -> World {
    let world = two_tests();
    for id in ["c1", "c2", "c3"] {
        world.file(
            &format!("class/{id}.c"),
            format!("int main(void) {{\n  int {id} = 0\n}}\n"),
        );
    }
    world.file("class/h1.sh", HALF_SH);
    world.file("class/h2.sh", format!("{HALF_SH}# mine\n"));
    world.file("class/José.py", CRASH);
    world.file("class/right.sh", SUM_SH);
    world
}

#[test]
fn the_mistakes_come_first_and_open_beside_the_source() {
    needs!("chromedriver", "gcc", "python3");
    let world = small_class();
    let browser = graded(&world);
    assert_eq!(browser.texts("#mistakes .size"), ["3", "2", "1"]);
    let summaries = browser.texts(".what > span");
    assert!(summaries[0].starts_with("expected "), "{summaries:?}");
    assert_eq!(summaries[1], "prints 3 in place of 50");
    assert!(browser.edges("#mistakes")[3] < browser.edges("#scores")[1]);
    assert!(browser.texts("tbody .note")[0].contains("error: expected"));

    browser.click("#mistakes li a");
    assert_eq!(browser.texts("dialog .members a"), ["c1", "c2", "c3"]);
    browser.click("dialog .members li:nth-child(2) a");
    assert_eq!(
        browser.texts(".source li"),
        ["int main(void) {", "  int c2 = 0", "}"]
    );
    assert_eq!(browser.texts(".source .named").len(), 1);
    assert_eq!(
        browser.texts(".source :is(.type, .number)"),
        ["int", "void", "int", "0"]
    );
    assert!(browser.edges("dialog article")[2] <= browser.edges(".source")[0]);

    browser.click("dialog p a");
    assert_eq!(browser.texts(NAMES), ["c1", "c2", "c3"]);
    assert_eq!(browser.texts("#identical a"), ["h1", "h2"]);
    browser.assert_no_errors();
}

#[test]
fn the_address_holds_the_student_the_test_and_the_filter() {
    needs!("chromedriver", "gcc", "python3");
    let world = small_class();
    let browser = graded(&world);
    let view = || browser.texts(&format!("option:checked, {NAMES}, {TITLE}"));
    let whole_class = view();
    browser.click("option[value='with WA']");
    let filtered = ["with WA", "h1", "h2"];
    assert_eq!(view(), filtered);
    browser.navigate("back");
    assert_eq!(view(), whole_class);
    browser.navigate("forward");
    assert_eq!(view(), filtered);

    browser.click("tbody tr:nth-child(2) td.WA");
    let opened = ["with WA", "h1", "h2", "h2 · 2"];
    browser.navigate("refresh");
    assert_eq!(view(), opened);
    browser.visit(&browser.address());
    assert_eq!(view(), opened);
    browser.press(ESCAPE);
    browser.navigate("refresh");
    assert_eq!(view(), filtered);

    browser.visit(&format!(
        "{}&student=gone&page=-3&sort=%",
        browser.address()
    ));
    assert_eq!(browser.texts(TITLE), ["Not in this report"]);
    browser.assert_no_errors();
}

#[test]
fn a_name_opens_that_student_s_failures_on_any_screen() {
    needs!("chromedriver", "gcc", "python3");
    let world = small_class();
    let browser = graded(&world);
    for width in [1280, 390] {
        browser.resize(width, 800);
        browser.open(&world.path("page.html"));
        assert_eq!(
            browser.evaluate("document.documentElement.scrollWidth <= innerWidth"),
            true
        );
        assert!(browser.edges("td.test")[2] < width.into());

        browser.click("tbody tr:nth-child(6) .name");
        assert_eq!(browser.texts("dialog .test-name"), ["1", "2"]);
        let outputs = browser.texts("dialog :is(.answer, .output) pre");
        assert_eq!(outputs, ["3\n", "so far\n", "50\n", "so far\n"]);
        assert_eq!(
            browser.texts(".source .named"),
            ["print([][0], \"</script>\")"]
        );
        assert!(browser.edges("dialog article")[2] <= width.into());
        browser.press(ESCAPE);
    }
    browser.assert_no_errors();
}

#[test]
fn a_search_ignores_accents_and_an_empty_grid_says_why() {
    needs!("chromedriver", "gcc", "python3");
    let world = small_class();
    let browser = graded(&world);
    browser.click("#search");
    browser.press("jose");
    assert_eq!(browser.texts(NAMES), ["José"]);
    browser.click("option[value=accepted]");
    let why = browser.texts("#no-rows:not([hidden])").concat();
    assert!(
        why.contains("the filter “accepted” and the search for “jose”"),
        "{why}"
    );
    browser.click("#no-rows button");
    assert_eq!(browser.texts(NAMES).len(), 7);

    browser.click("td.WA");
    let [left, top, ..] = browser.edges("dialog .message");
    browser.drag([left + 20, top + 5], [2, 2]);
    assert_eq!(browser.texts(TITLE).len(), 1);
    browser.drag([2, 2], [2, 2]);
    assert_eq!(browser.texts(TITLE).len(), 0);
    browser.assert_no_errors();
}

#[test]
fn all_of_a_class_is_printed() {
    needs!("chromedriver");
    let world = World::with_sum();
    for student in 1..=120 {
        world.file(&format!("class/s{student}.sh"), SUM_SH);
    }
    let browser = graded(&world);
    let count_rows = "window.printed = document.querySelectorAll('tbody tr').length";
    browser.evaluate(&format!(
        "addEventListener('beforeprint', () => {{ {count_rows} }})"
    ));
    browser.print();
    assert_eq!(browser.evaluate("window.printed"), 120);
    assert_eq!(browser.texts(NAMES).len(), 100);
}

/// Judges a shell script on the world's `sum`, and opens its first failure.
fn open_failure(world: &World, browser: &Browser, script: &str, options: &str) {
    world.file("a.sh", format!("#!/bin/sh\n{script}\n"));
    world
        .judge(&format!("run sum a.sh {options} --html page.html"))
        .exits(1);
    browser.visit(&format!("file://{}", world.path("page.html").display()));
    browser.click("td.test");
}

#[test]
fn a_failure_shows_the_part_that_matters_and_its_true_cause() {
    needs!("chromedriver");
    let world = World::with_sum();
    let browser = Browser::start(&world);
    world.test("sum/tests/1", "", "min: 1\n");
    open_failure(&world, &browser, "for i in 1 2 3; do echo min: 1; done", "");
    assert_eq!(browser.texts("dialog .input pre"), ["(empty)\n"]);
    assert!(browser.texts("dialog .hint")[0].contains("the right answer is printed 3 times"));

    open_failure(&world, &browser, "printf 'min: 1'", "--compare exact");
    assert_eq!(
        browser.texts("dialog .message"),
        ["line 1: the final newline is missing"]
    );

    let numbers: String = (1..=200).map(|number| format!("{number}\n")).collect();
    world.test("sum/tests/1", format!("200\n{numbers}"), &numbers);
    open_failure(&world, &browser, "tail -n +2 | sed s/^151$/0/", "");
    let shown = browser.texts("dialog :is(.near, .path) pre");
    assert_eq!(shown, ["line 152: 151\n", "sum/tests/1.in\n"]);
    browser.assert_no_errors();
}

#[test]
fn a_setter_is_told_the_slowest_test() {
    needs!("chromedriver");
    let world = two_tests();
    let spin = "i=0; while [ $i -lt $((a * 2000)) ]; do i=$((i + 1)); done\n";
    world.file("sum/submissions/accepted/a.sh", format!("{SUM_SH}{spin}"));
    world.judge("run sum --html page.html").exits(0);
    let browser = open_page(&world);
    assert_eq!(browser.texts("#slowest a"), ["2"]);
    browser.click("#slowest a");
    assert_eq!(browser.texts(".source .keyword"), ["while", "do", "done"]);
    browser.assert_no_errors();
}
