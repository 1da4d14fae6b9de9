//! The HTML report, in a real browser.

use crate::html_browser::{Browser, DOWN, END, ENTER, ESCAPE, TAB};
use crate::reports::{WRONG_SH, hostile_world};
use crate::world::{SUM_SH, World};

const NAMES: &str = "tbody .name";

#[test]
fn the_grid_sorts_filters_and_opens_a_diff_by_mouse_and_by_keyboard() {
    needs!("chromedriver");
    let world = World::with_sum();
    world.file("sum/tests/2.in", "2 2\n").file("sum/tests/2.ans", "4\n");
    world.file("s10.sh", SUM_SH).file("s2.sh", "#!/bin/sh\necho 3\n").file("s1.sh", WRONG_SH);
    world.judge("run sum s10.sh s2.sh s1.sh --all --html page.html").exits(1);
    let browser = Browser::start(&world);
    browser.open(&world.path("page.html"));
    assert_eq!(browser.texts("td.test"), ["✓", "✓", "✓", "WA", "WA", "WA"]);
    assert_eq!(browser.texts("#scores b"), ["2", "", "", "", "", "", "", "", "", "", "1"]);
    assert_eq!(browser.texts("#times b").iter().flat_map(|amount| amount.parse::<u32>()).sum::<u32>(), 3);
    assert_eq!(browser.texts("#most-failed :is(button, span)"), ["2", "2 of 3", "1", "1 of 3"]);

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
    assert_eq!(browser.texts("option:checked, tbody .name"), ["not accepted", "s1.sh"]);
    browser.press(&TAB.repeat(2));
    assert_eq!(browser.texts("#grid :focus"), ["Submission"]);
    browser.click("#most-failed button");
    assert_eq!(browser.texts(NAMES), ["s2.sh", "s1.sh"]);

    world.judge("run sum s10.sh s2.sh --html page.html").exits(1);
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
        world.file("t/1.in", input).file("t/1.ans", answer).file("a.sh", "#!/bin/sh\nyes NO | head -n 9\n");
        world.judge(&format!("run {problem} a.sh --tests t --html page.html")).exits(1);
        browser.open(&world.path("page.html"));
        browser.click("td.test");
        ["rect", "rect.blocked", "circle"].map(|shape| browser.texts(shape).len())
    };
    assert_eq!(draw("bishop2", "3\n2 1\n2 3\n.#.\n...\n...\n", "2\n"), [9, 1, 2]);
    let wide = format!("100\n1 1\n100 100\n{}", (".".repeat(100) + "\n").repeat(100));
    assert_eq!(draw("bishop2", &wide, "1\n"), [9 * 24, 0, 1]);
    assert!(browser.texts("figcaption")[0].contains("top left 9 × 24 of 100 × 100"));
    assert_eq!(draw("bishop2", "no board\n", "1\n"), [0, 0, 0]);
    let pairs = "4 4 4 5 5 4 6 5\n2 4 3 3 3 6 4 6\n".repeat(9);
    assert_eq!(draw("solitaire", &pairs, "NO\nYES\n"), [128, 0, 8]);
    assert_eq!(browser.texts("figcaption"), ["Pair 2: start", "Pair 2: goal"]);
    assert_eq!(draw("solitaire", &pairs, &("NO\n".repeat(8) + "YES\n")), [0, 0, 0]);
    assert!(browser.texts(".boards")[0].starts_with("Pair 9 lies beyond"));
    browser.assert_no_errors();
}
