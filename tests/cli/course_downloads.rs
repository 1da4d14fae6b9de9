//! Classes as Canvas, Moodle and Blackboard hand them over, and the zips that students make.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Write};

use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::course::{HALF_SH, WRONG_SH, assert_reason, grades, student, two_tests};
use crate::world::{Ran, SUM_SH, World};

const RIGHT: &[u8] = SUM_SH.as_bytes();
const HALF: &[u8] = HALF_SH.as_bytes();
const WRONG: &[u8] = WRONG_SH.as_bytes();

/// A zip of these names and contents. A content that starts with `->` makes a link.
pub fn zipped(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default();
    for (name, content) in entries {
        if let Some(target) = content.strip_prefix(b"->") {
            let target = str::from_utf8(target).unwrap();
            zip.add_symlink(name, target, options).unwrap();
        } else {
            zip.start_file(name, options).unwrap();
            zip.write_all(content).unwrap();
        }
    }
    zip.finish().unwrap().into_inner()
}

/// The names and the texts in a zip.
pub fn unzipped(bytes: Vec<u8>) -> BTreeMap<String, String> {
    let mut zip = ZipArchive::new(Cursor::new(bytes)).unwrap();
    let mut texts = BTreeMap::new();
    for index in 0..zip.len() {
        let mut entry = zip.by_index(index).unwrap();
        let name = String::from_utf8(entry.name_raw().to_vec()).unwrap();
        texts.insert(name, io::read_to_string(&mut entry).unwrap());
    }
    texts
}

fn grade_zip(world: &World, class: Vec<u8>) -> Ran {
    world.file("class.zip", class);
    world.judge("grade sum class.zip --json -")
}

/// Each student's upload has a different oddity.
fn messy_canvas_download(world: &World) -> Vec<u8> {
    world.file("right.sh", SUM_SH);
    let link = format!("->{}", world.path("right.sh").display());
    let escape = format!(
        "../../../../../../../..{}",
        world.path("escaped.sh").display()
    );
    let from_a_mac = zipped(&[
        ("work/a.sh", RIGHT),
        ("__MACOSX/work/._a.sh", b"\0\x05"),
        ("work/.DS_Store", b""),
    ]);
    let nested = zipped(&[("inner.zip", &from_a_mac)]);
    let escaping = zipped(&[(&escape, RIGHT), ("a.sh", HALF)]);
    let too_large = zipped(&[("a.sh", &vec![b' '; 33 << 20])]);
    let mut too_deep = zipped(&[("a.sh", RIGHT)]);
    for _ in 0..4 {
        too_deep = zipped(&[("again.zip", &too_deep)]);
    }
    zipped(&[
        ("studenta_101_1_work.zip", &nested),
        ("__MACOSX/._studenta_101_1_work.zip", b"\0\x05"),
        ("studentb_LATE_102_20_a-1.sh", RIGHT),
        ("studentb_LATE_102_3_a.sh", WRONG),
        ("studentc~_103_4_a.sh", HALF),
        ("studentd_104_5_work.zip", b"PK\x03\x04 cut short"),
        ("studente_105_6_report.pdf", b"%PDF-1.7"),
        ("studentf_106_7_a.sh", RIGHT),
        ("studentf_107_8_a.sh", WRONG),
        ("studentg_108_9_work.zip", &escaping),
        ("studenth_109_10_a.sh", link.as_bytes()),
        ("studenti_110_11_work.zip", &too_large),
        ("studentj_111_12_work.zip", &too_deep),
        ("studentk_112_link.html", b"<a>"),
        (&escape, RIGHT),
    ])
}

/// Turns `studentc~` into `studentcé` in Windows-1252, which the zip writer cannot be asked for.
fn put_accent_in_name(zip: &mut [u8]) {
    const E_ACUTE: u8 = 0xe9;
    let places: Vec<usize> = memchr::memmem::find_iter(zip, "studentc~").collect();
    for place in places {
        zip[place + "studentc".len()] = E_ACUTE;
    }
}

#[test]
fn a_messy_canvas_download_gives_one_row_for_each_student() {
    let world = two_tests();
    let mut class = messy_canvas_download(&world);
    put_accent_in_name(&mut class);
    let ran = grade_zip(&world, class);
    ran.exits(1).says("leads outside the zip");
    ran.says("were read as windows-1252");
    let expected = [
        "101=100", "102=100", "103=50", "104=null", "105=null", "106=100", "107=0", "108=50",
        "109=null", "110=null", "111=null", "112=null",
    ];
    assert_eq!(grades(&ran), expected);
    assert_eq!(student(&ran, "102")["late"], true);
    assert_eq!(student(&ran, "103")["name"], "studentcé");
    assert_reason(&ran, "104", "work.zip: not a readable zip");
    assert_reason(&ran, "105", "only `report.pdf`");
    assert_reason(&ran, "109", "is a link");
    assert_reason(&ran, "110", "over the limit of 32 MiB");
    assert_reason(&ran, "111", "zips deep");
    assert!(!world.path("escaped.sh").exists());
}

const NUMBERED_QUESTIONS: &str = r#"[assignments.a]
problems = [{ problem = "sum", files = ["q-1.*"] }, { problem = "zero", files = ["q-2.*"] }]
"#;

#[test]
fn canvas_numbers_that_tell_problems_apart_are_kept() {
    let world = two_tests();
    world.test("zero/1", "1\n", "0\n");
    world.file("judge.toml", NUMBERED_QUESTIONS);
    world.file("class/s_1_10_q-1.sh", HALF);
    world.file("class/s_1_11_q-2.sh", WRONG);
    world.file("class/s_1_12_q-1-1.sh", RIGHT);
    let ran = world.judge("grade a class --json -");
    assert_eq!(grades(ran.exits(0)), ["1=200"]);
}

#[test]
fn moodle_downloads_are_read_flat_or_in_folders() {
    let class = zipped(&[
        ("Student A_11_assignsubmission_file/src/a.sh", RIGHT),
        (
            "Student A_11_assignsubmission_onlinetext/onlinetext.html",
            b"<p>",
        ),
        ("Student A_12_assignsubmission_file_/a.sh", HALF),
        ("Student B_13_assignsubmission_file_my_work.sh", WRONG),
    ]);
    let ran = grade_zip(&two_tests(), class);
    ran.exits(0).says("moodle");
    assert_eq!(grades(&ran), ["11=100", "12=50", "13=0"]);
    assert_eq!(student(&ran, "13")["name"], "Student B");
}

#[test]
fn blackboard_s_latest_attempt_counts() {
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
    let ran = grade_zip(&two_tests(), class);
    ran.exits(1).says("earlier attempts");
    assert_eq!(grades(&ran), ["sb=100", "sc=null", "student_a=50"]);
}

#[test]
fn a_zipped_folder_of_students_is_unwrapped() {
    let class = zipped(&[
        ("class/a.sh", RIGHT),
        ("class/b/x.sh", HALF),
        ("class\\c.zip", &zipped(&[("x.sh", WRONG)])),
    ]);
    let ran = grade_zip(&two_tests(), class);
    assert_eq!(grades(&ran), ["a=100", "b=50", "c=0"]);
}

const OWN_PATTERN: &str = r#"[assignments.a]
problems = [{ problem = "sum" }]
student_pattern = '^hw_1_(?<id>\d+)_'"#;

#[test]
fn other_names_are_read_by_a_pattern_or_a_stated_layout() {
    let world = two_tests();
    world.file("class/hw_1_01_a.sh", RIGHT);
    world.file("class/hw_1_02_b.sh", HALF);
    let plain = world.judge("grade sum class --layout plain --json -");
    assert_eq!(grades(&plain), ["hw_1_01_a=100", "hw_1_02_b=50"]);

    world.file("judge.toml", OWN_PATTERN);
    world.file("class/01.sh", WRONG);
    let by_pattern = world.judge("grade a class --json -");
    by_pattern.says("not named like the rest");
    assert_eq!(grades(&by_pattern), ["01=100", "01.sh=0", "02=50"]);
}
