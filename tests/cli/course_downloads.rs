//! Classes as Canvas, Moodle and Blackboard hand them over, and the zips that students make.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

use crate::course::{HALF_SH, WRONG_SH, assert_reason, grades, student, two_tests};
use crate::world::SUM_SH;

/// A content that starts with `->` makes a link.
pub fn zipped(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in entries {
        match content.strip_prefix(b"->") {
            Some(target) => zip
                .add_symlink(
                    name,
                    str::from_utf8(target).unwrap(),
                    SimpleFileOptions::default(),
                )
                .unwrap(),
            None => {
                zip.start_file(name, SimpleFileOptions::default()).unwrap();
                zip.write_all(content).unwrap();
            }
        }
    }
    zip.finish().unwrap().into_inner()
}

const RIGHT: &[u8] = SUM_SH.as_bytes();
const HALF: &[u8] = HALF_SH.as_bytes();
const WRONG: &[u8] = WRONG_SH.as_bytes();

#[test]
fn a_messy_canvas_download_gives_one_row_for_each_student() {
    let world = two_tests();
    world.file("right.sh", SUM_SH);
    let link = format!("->{}", world.path("right.sh").display());
    let escape = format!(
        "../../../../../../../..{}",
        world.path("escaped.sh").display()
    );
    let deep = (0..4).fold(zipped(&[("a.sh", RIGHT)]), |inner, _| {
        zipped(&[("again.zip", &inner)])
    });
    let nested = zipped(&[
        ("work/a.sh", RIGHT),
        ("__MACOSX/work/._a.sh", b"\0\x05"),
        ("work/.DS_Store", b""),
    ]);
    let mut class = zipped(&[
        (
            "studenta_101_1_work.zip",
            &zipped(&[("inner.zip", &nested)]),
        ),
        ("__MACOSX/._studenta_101_1_work.zip", b"\0\x05"),
        ("studentb_LATE_102_20_a-1.sh", RIGHT),
        ("studentb_LATE_102_3_a.sh", WRONG),
        ("studentc~_103_4_a.sh", HALF),
        ("studentd_104_5_work.zip", b"PK\x03\x04 cut short"),
        ("studente_105_6_report.pdf", b"%PDF-1.7"),
        ("studentf_106_7_a.sh", RIGHT),
        ("studentf_107_8_a.sh", WRONG),
        (
            "studentg_108_9_work.zip",
            &zipped(&[(&escape, RIGHT), ("a.sh", HALF)]),
        ),
        ("studenth_109_10_a.sh", link.as_bytes()),
        (
            "studenti_110_11_work.zip",
            &zipped(&[("a.sh", &vec![b' '; 33 << 20])]),
        ),
        ("studentj_111_12_work.zip", &deep),
        ("studentk_112_link.html", b"<a>"),
        (&escape, RIGHT),
    ]);
    // In code page 437 this byte is é.
    let places: Vec<usize> = memchr::memmem::find_iter(&class, "studentc~").collect();
    places.into_iter().for_each(|place| class[place + 8] = 0x82);
    let ran = world
        .file("class.zip", class)
        .judge("grade sum class.zip --json -");
    let expected = "101=100 102=100 103=50 104=null 105=null 106=100 107=0 108=50 109=null 110=null 111=null 112=null";
    assert_eq!(
        grades(ran.exits(1).says("leads outside the zip")).join(" "),
        expected
    );
    assert_eq!(
        (
            student(&ran, "102")["late"].as_bool(),
            student(&ran, "103")["name"].as_str()
        ),
        (Some(true), Some("studentcé"))
    );
    assert_reason(&ran, "104", "work.zip: not a readable zip");
    assert_reason(&ran, "105", "only `report.pdf`");
    assert_reason(&ran, "109", "is a link");
    assert_reason(&ran, "110", "over the limit of 32 MiB");
    assert_reason(&ran, "111", "zips deep");
    assert!(!world.path("escaped.sh").exists());
}

#[test]
fn canvas_numbers_that_tell_problems_apart_are_kept() {
    let world = two_tests();
    world.file("zero/1.in", "1\n").file("zero/1.ans", "0\n");
    let problems =
        r#"[{ problem = "sum", files = ["q-1.*"] }, { problem = "zero", files = ["q-2.*"] }]"#;
    world.file(
        "judge.toml",
        format!("[assignments.a]\nproblems = {problems}\n"),
    );
    world
        .file("class/s_1_10_q-1.sh", HALF)
        .file("class/s_1_11_q-2.sh", WRONG)
        .file("class/s_1_12_q-1-1.sh", RIGHT);
    assert_eq!(
        grades(world.judge("grade a class --json -").exits(0)),
        ["1=200"]
    );
}

#[test]
fn moodle_downloads_are_read_flat_or_in_folders() {
    let world = two_tests();
    let class = zipped(&[
        ("Student A_11_assignsubmission_file/src/a.sh", RIGHT),
        (
            "Student A_11_assignsubmission_onlinetext/onlinetext.html",
            b"<p>",
        ),
        ("Student A_12_assignsubmission_file_/a.sh", HALF),
        ("Student B_13_assignsubmission_file_my_work.sh", WRONG),
    ]);
    let ran = world
        .file("class.zip", class)
        .judge("grade sum class.zip --json -");
    assert_eq!(
        grades(ran.exits(0).says("moodle")),
        ["11=100", "12=50", "13=0"]
    );
    assert_eq!(student(&ran, "13")["name"], "Student B");
}

#[test]
fn blackboard_s_latest_attempt_counts() {
    let world = two_tests();
    let class = zipped(&[
        ("Week_1_student_a_attempt_2030-01-02-09-00-00_new.sh", HALF),
        (
            "Week_1_student_a_attempt_2030-01-02-09-00-00.txt",
            b"Name: Student A (student_a)",
        ),
        ("Week_1_student_a_attempt_2030-01-01-23-00-00_old.sh", RIGHT),
        ("Week_1_sb_attempt_2030-01-01-10-00-00_a.sh", RIGHT),
        (
            "Week_1_sc_attempt_2030-01-01-10-00-00.txt",
            b"Name: Student C (sc)",
        ),
    ]);
    let ran = world
        .file("class.zip", class)
        .judge("grade sum class.zip --json -");
    assert_eq!(
        grades(ran.exits(1).says("earlier attempts")),
        ["sb=100", "sc=null", "student_a=50"]
    );
}

#[test]
fn a_zipped_folder_of_students_is_unwrapped() {
    let world = two_tests();
    let class = zipped(&[
        ("class/a.sh", RIGHT),
        ("class/b/x.sh", HALF),
        ("class\\c.zip", &zipped(&[("x.sh", WRONG)])),
    ]);
    assert_eq!(
        grades(
            &world
                .file("class.zip", class)
                .judge("grade sum class.zip --json -")
        ),
        ["a=100", "b=50", "c=0"]
    );
}

#[test]
fn other_names_are_read_by_a_pattern_or_a_stated_layout() {
    let world = two_tests();
    world
        .file("class/hw_1_01_a.sh", RIGHT)
        .file("class/hw_1_02_b.sh", HALF);
    assert_eq!(
        grades(&world.judge("grade sum class --layout plain --json -")),
        ["hw_1_01_a=100", "hw_1_02_b=50"]
    );
    let table = "[assignments.a]\nproblems = [{ problem = \"sum\" }]\nstudent_pattern = '^hw_1_(?<id>\\d+)_'";
    world.file("judge.toml", table).file("class/01.sh", WRONG);
    assert_eq!(
        grades(
            world
                .judge("grade a class --json -")
                .says("not named like the rest")
        ),
        ["01=100", "01.sh=0", "02=50"]
    );
}
