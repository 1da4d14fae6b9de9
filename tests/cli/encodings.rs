//! Rosters, gradebooks, names and tests that are not in UTF-8.

use encoding_rs::{Encoding, GBK, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};

use crate::course::{HALF_SH, grades, student, two_tests};
use crate::course_downloads::zipped;
use crate::world::{Ran, SUM_SH, World};

const FILL: &str = "grade sum class --gradebook export.csv --gradebook-out filled.csv";

fn encoded(text: &str, encoding: &'static Encoding) -> Vec<u8> {
    let (bytes, _, is_lossy) = encoding.encode(text);
    assert!(!is_lossy, "{text}");
    bytes.into_owned()
}

/// A zip whose names are these very bytes, and are not marked as UTF-8.
fn zipped_with_raw_names(entries: &[(Vec<u8>, &str)]) -> Vec<u8> {
    // The zip crate writes only UTF-8, so a letter of ASCII holds each name's place.
    let mut placeholders = Vec::new();
    for ((name, _), letter) in entries.iter().zip('A'..) {
        placeholders.push(letter.to_string().repeat(name.len()));
    }
    let mut files = Vec::new();
    for ((_, content), placeholder) in entries.iter().zip(&placeholders) {
        files.push((placeholder.as_str(), content.as_bytes()));
    }
    let mut zip = zipped(&files);
    for ((name, _), placeholder) in entries.iter().zip(&placeholders) {
        while let Some(start) = memchr::memmem::find(&zip, placeholder.as_bytes()) {
            zip[start..start + name.len()].copy_from_slice(name);
        }
    }
    zip
}

fn grade_with_roster(roster: impl AsRef<[u8]>) -> Ran {
    let world = World::with_sum();
    world.file("class/sa.sh", SUM_SH).file("roster.csv", roster);
    world.judge("grade sum class --roster roster.csv --json -")
}

#[test]
fn a_roster_in_a_legacy_encoding_is_read_and_the_encoding_named() {
    for (name, encoding) in [("Conceição", WINDOWS_1252), ("Мария Петрова", WINDOWS_1251)]
    {
        let ran = grade_with_roster(encoded(&format!("id;name\nsa;{name}\n"), encoding));
        ran.exits(0).says(&format!(
            "roster.csv is not UTF-8, and was read as {}",
            encoding.name()
        ));
        assert_eq!(student(&ran, "sa")["name"], name);
    }
}

#[test]
fn a_roster_in_utf8_brings_no_warning() {
    for mark in ["", "\u{feff}"] {
        let ran = grade_with_roster(format!("{mark}id,name\nsa,Conceição\n"));
        ran.exits(0).never_says("UTF-8");
        assert_eq!(student(&ran, "sa")["name"], "Conceição");
    }
}

#[test]
fn a_zip_with_names_in_gbk_matches_its_roster() {
    let world = two_tests();
    let class = zipped_with_raw_names(&[
        (encoded("张三/sum.sh", GBK), SUM_SH),
        (encoded("李四/sum.sh", GBK), HALF_SH),
        ("Conceição/sum.sh".into(), SUM_SH),
    ]);
    world.file("class.zip", class);
    world.file("roster.csv", "name\n张三\n李四\nConceição\n");
    let ran = world.judge("grade sum class.zip --roster roster.csv --json -");
    assert_eq!(
        grades(ran.exits(0)),
        ["Conceição=100", "张三=100", "李四=50"]
    );
}

#[test]
fn a_letter_that_ends_in_the_byte_of_a_backslash_stays_whole() {
    let world = two_tests();
    let name = encoded("やまだの表/こたえ.sh", SHIFT_JIS);
    assert!(name.contains(&b'\\'));
    let class = zipped_with_raw_names(&[(name, SUM_SH), ("other.sh".into(), HALF_SH)]);
    world.file("class.zip", class);
    let ran = world.judge("grade sum class.zip --json -");
    assert_eq!(grades(ran.exits(0)), ["other=50", "やまだの表=100"]);
}

/// Other systems refuse a file name that is not UTF-8.
#[cfg(target_os = "linux")]
#[test]
fn the_names_in_a_class_folder_are_decoded_together() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    let world = two_tests();
    world.file("class/Conceição.sh", HALF_SH);
    for name in ["张三.sh", "李四.sh"] {
        let name = encoded(name, GBK);
        let path = world.path("class").join(OsStr::from_bytes(&name));
        std::fs::write(path, SUM_SH).unwrap();
    }
    let ran = world.judge("grade sum class --json -");
    assert_eq!(
        grades(ran.exits(0)),
        ["Conceição=50", "张三=100", "李四=100"]
    );
}

#[test]
fn a_gradebook_in_a_legacy_encoding_keeps_every_other_byte() {
    let world = World::with_sum();
    world.file("class/sa.sh", SUM_SH);
    for (name, encoding) in [
        ("Мария Петрова", WINDOWS_1251),
        ("张三和李四", GBK),
        ("やまだの表", SHIFT_JIS),
    ] {
        let sheet = |grade| encoded(&format!("Name,ID,Sum\r\n{name},sa,{grade}\r\n"), encoding);
        let ran = world.file("export.csv", sheet("")).judge(FILL);
        ran.exits(0).says(&format!("read as {}", encoding.name()));
        let filled = std::fs::read(world.path("filled.csv")).unwrap();
        assert_eq!(filled, sheet("100"));
    }
}

#[test]
fn a_gradebook_whose_bytes_cannot_be_kept_is_refused() {
    let world = World::with_sum();
    world.file("class/sa.sh", SUM_SH);
    // Shift JIS has two codes for this sign, and an encoder writes the other one.
    let rare_code = b"\x87\x90";
    let mut export = encoded("Name,ID,Sum,Note\nやまだたろう,sa,,だいたい", SHIFT_JIS);
    export.extend(rare_code);
    let ran = world.file("export.csv", export).judge(FILL);
    ran.exits(2)
        .says("export.csv: was read as Shift_JIS, and cannot be written back")
        .says("save it as CSV, in UTF-8");
    assert!(!world.path("filled.csv").exists());
}

#[test]
fn tests_in_a_legacy_encoding_reach_the_program_as_they_are() {
    let world = World::with_sum();
    world.file("sum/tests/1.in", encoded("Größe\n", WINDOWS_1252));
    world.file("sum/tests/1.ans", "47 72 f6 df 65 0a\n");
    world.expect("AC", "bytes.sh", "#!/bin/sh\nod -An -tx1\n", "");
}

#[test]
fn a_wrong_answer_that_may_be_due_to_an_encoding_says_so() {
    needs!("gcc", "python3");
    let world = World::new();
    let yes_in_gbk = encoded("是\n", GBK);
    world.file("gbk/1.in", "1\n").file("gbk/1.ans", yes_in_gbk);
    world.file("utf8/1.in", "1\n").file("utf8/1.ans", "是\n");
    world.file("utf8.py", "print('是')\n");
    world.file("gbk.py", encoded("print('答案是否定的')\n", GBK));
    let c_program = "#include <stdio.h>\nint main(void) { puts(\"是\"); }\n";
    world.file("gbk.c", encoded(c_program, GBK));

    for (arguments, hint) in [
        ("gbk utf8.py", "the answer file is in another encoding"),
        ("utf8 gbk.c", "the output is in another encoding"),
        (
            "utf8 gbk.py",
            "the source is not in UTF-8, and was read as GBK",
        ),
    ] {
        world.judge(&format!("run {arguments}")).exits(1).says(hint);
    }
}
