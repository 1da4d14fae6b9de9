//! A class that the release began to grade: its shards, its unfinished results and its journal.

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::json::assert_same_meaning;
use super::{assert_same_text, steps_of, world_of, written, written_json};
use crate::world::{Ran, World, column};

const SHARD_COUNT: u32 = 3;

/// The project, with the release's shards as `1.json`, `2.json` and `3.json`.
fn world_with_shards() -> World {
    let world = world_of("project");
    for shard in 1..=SHARD_COUNT {
        let saved = written(&format!("class/shard-{shard}.json"));
        world.file(&format!("{shard}.json"), saved);
    }
    world
}

/// One student sent no program, so a command on the whole class exits with 1.
#[track_caller]
fn assert_released_grades(ran: &Ran) {
    assert_same_text(&ran.exits(1).stdout, &written("class/merged.csv"));
}

#[test]
fn saved_shards_merge_to_the_same_grades() {
    let world = world_with_shards();
    assert_released_grades(&world.judge("report 1.json 2.json 3.json --csv -"));
    let merged = world.judge("report 3.json 1.json 2.json --json -");
    assert_same_meaning(&merged.json(), &written_json("json/grade.json"));
}

#[test]
fn a_shard_of_today_merges_with_the_other_saved_shards() {
    for shard in 1..=SHARD_COUNT {
        let world = world_with_shards();
        let graded = world.judge(&format!(
            "grade week1 class --shard {shard}/{SHARD_COUNT} --json -"
        ));
        let released = written_json(&format!("class/shard-{shard}.json"));
        assert_same_meaning(&graded.json(), &released);
        world.file(&format!("{shard}.json"), &graded.stdout);
        assert_released_grades(&world.judge("report 1.json 2.json 3.json --csv -"));
    }
}

#[test]
fn every_student_stays_in_the_same_shard() {
    let world = world_of("project");
    for step in steps_of("class/members.txt") {
        let report = world.judge(&format!("{} --json -", step.arguments)).json();
        let ids = column(&report["course"]["students"], "id");
        assert_eq!(ids, step.lines, "{}", step.arguments);
    }
}

/// The release saved an unfinished result as JE with no message.
#[test]
fn unfinished_results_are_still_unfinished_and_no_judge_error() {
    let world = World::new();
    world.file("saved.json", written("class/unfinished.json"));
    let reports = "--csv grades.csv --markdown page.md --feedback feedback --json again.json";
    world
        .judge(&format!("report saved.json {reports}"))
        .exits(3)
        .says("1 of 3 students graded");
    assert_same_text(&world.read("grades.csv"), &written("class/unfinished.csv"));
    assert_eq!(world.read_json("again.json")["course"]["unfinished"], true);

    let page = world.read("page.md");
    assert!(page.starts_with("## `sum (unfinished)`"), "{page}");
    for student in ["b", "c"] {
        let section = format!("### `{student}` on `sum`\n\n```text\nunfinished\n");
        assert!(page.contains(&section), "{page}");
        let feedback = world.read(&format!("feedback/{student}.txt"));
        assert!(feedback.contains("stopped before"), "{feedback}");
        assert!(!feedback.contains("judge error"), "{feedback}");
        assert!(!feedback.contains("fault"), "{feedback}");
    }
}

/// Where the release kept the journal of `judge grade week1 class`.
///
/// It hashed the length and the text of the class's real path, the assignment and the shard.
fn released_journal_path(world: &World) -> String {
    let class = world.path("class").canonicalize().unwrap();
    let identity = format!("\"{}\" \"week1\" None", class.display());
    let mut hasher = Sha256::new();
    hasher.update((identity.len() as u64).to_le_bytes());
    hasher.update(identity);
    let hash = hasher.finalize();
    let name = u128::from_be_bytes(hash[..16].try_into().unwrap());
    format!("cache/judge/journals/{name:032x}.jsonl")
}

/// The release's journal, with every score turned to its opposite.
fn journal_with_wrong_scores() -> String {
    let mut journal = String::new();
    for line in written("class/journal.jsonl").trim().lines() {
        let mut record: Value = serde_json::from_str(line).unwrap();
        let result = &mut record["result"];
        if result["verdict"] == "AC" {
            result["verdict"] = json!("WA");
            result["score"] = json!(0);
        } else {
            result["verdict"] = json!("AC");
            result["score"] = result["max_score"].clone();
        }
        journal += &format!("\n{record}");
    }
    journal
}

fn resume_from(journal: &str) -> Ran {
    let world = world_of("project");
    world.file(&released_journal_path(&world), journal);
    world.judge_with_own_cache("grade week1 class --resume --csv -")
}

#[test]
fn the_records_of_an_old_journal_are_judged_again() {
    let ran = resume_from(&journal_with_wrong_scores());
    assert_released_grades(&ran);
    ran.says(" 0 results kept");
}

#[test]
fn an_old_journal_is_found_and_noted() {
    let ran = resume_from(&written("class/journal.jsonl"));
    assert_released_grades(&ran);
    ran.says("earlier release");
}
