//! Pairs inputs with answers by their names alone. A file is known by its index among the names.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::is_sample;
use super::naming::{self, Role};

#[derive(Debug)]
pub struct Pair {
    pub test: String,
    pub input: usize,
    pub answer: Option<usize>,
}

/// Two files that are both the input of one test.
#[derive(Debug)]
pub struct SameTest {
    pub test: String,
    pub first: usize,
    pub second: usize,
}

/// The test that a file belongs to and its role there, if it has one.
type Reading = Option<(String, Role)>;

#[derive(Clone, Copy)]
struct Answer {
    file: usize,
    rank: usize,
}

/// A pair for each input: samples first, then in natural order.
pub fn pair(names: &[String]) -> Result<Vec<Pair>, SameTest> {
    let mut pairs = Vec::new();
    let mut answers: HashMap<String, Vec<Answer>> = HashMap::new();
    for (file, reading) in readings(names).into_iter().enumerate() {
        match reading {
            Some((test, Role::Input)) => pairs.push(Pair {
                test,
                input: file,
                answer: None,
            }),
            Some((test, Role::Answer(rank))) => {
                answers.entry(test).or_default().push(Answer { file, rank });
            }
            None => {}
        }
    }
    refuse_duplicates(&pairs)?;
    pairs.sort_by(|a, b| natord::compare(&a.test, &b.test).then(a.test.cmp(&b.test)));
    pairs.sort_by_cached_key(|pair| !is_sample(&pair.test));

    for pair in &mut pairs {
        if let Some(candidates) = answers.remove(&pair.test) {
            pair.answer = best_answer(&candidates, pair.input, names);
        }
    }
    // This is a second pass so that no test takes an answer whose name fits another test exactly.
    pair_ignoring_case(&mut pairs, answers, names);
    Ok(pairs)
}

fn readings(names: &[String]) -> Vec<Reading> {
    let present: HashSet<&str> = names.iter().map(String::as_str).collect();
    let mut readings = Vec::new();
    for name in names {
        // In Polygon's naming, any file `X` is an input if `X.a` lies beside it.
        let by_its_answer = || {
            let has_answer = present.contains(format!("{name}.a").as_str());
            has_answer.then(|| (name.clone(), Role::Input))
        };
        readings.push(naming::classify(name).or_else(by_its_answer));
    }
    reread_unpaired(names, &mut readings);
    readings
}

/// By their last words, `input_ok.txt` and `output_ok.txt` are two answers. Where that leaves files
/// unpaired, and their first words pair them, the first words count.
fn reread_unpaired(names: &[String], readings: &mut [Reading]) {
    let complete = complete_tests(readings);
    let mut second_readings = Vec::new();
    for (name, reading) in names.iter().zip(readings.iter()) {
        second_readings.push(match reading {
            Some((test, _)) if !complete.contains(test) => naming::classify_by_first_word(name),
            _ => None,
        });
    }
    let newly_complete = complete_tests(&second_readings);
    for (reading, second) in readings.iter_mut().zip(second_readings) {
        if let Some((test, _)) = &second
            && newly_complete.contains(test)
        {
            *reading = second;
        }
    }
}

/// The tests that have both an input and an answer.
fn complete_tests(readings: &[Reading]) -> HashSet<String> {
    let mut with_input = HashSet::new();
    let mut with_answer = HashSet::new();
    for (test, role) in readings.iter().flatten() {
        match role {
            Role::Input => with_input.insert(test),
            Role::Answer(_) => with_answer.insert(test),
        };
    }
    let with_both = with_input.intersection(&with_answer);
    with_both.copied().cloned().collect()
}

fn refuse_duplicates(pairs: &[Pair]) -> Result<(), SameTest> {
    let mut inputs = HashMap::new();
    for pair in pairs {
        if let Some(first) = inputs.insert(&pair.test, pair.input) {
            return Err(SameTest {
                test: pair.test.clone(),
                first,
                second: pair.input,
            });
        }
    }
    Ok(())
}

/// `output.txt` and `1.out` both belong to the test `1`. The first suits `input.txt`, and the
/// second `1.in`.
fn best_answer(candidates: &[Answer], input: usize, names: &[String]) -> Option<usize> {
    if let [only] = candidates {
        return Some(only.file);
    }
    let input_is_nameless = naming::is_nameless(&names[input]);
    let best = candidates.iter().min_by_key(|answer| {
        let name = &names[answer.file];
        let is_unlike_input = naming::is_nameless(name) != input_is_nameless;
        (is_unlike_input, answer.rank, Path::new(name))
    });
    best.map(|answer| answer.file)
}

/// Where letter case alone tells two inputs or two answers apart, pairing them would be a guess.
fn pair_ignoring_case(pairs: &mut [Pair], answers: HashMap<String, Vec<Answer>>, names: &[String]) {
    let mut waiting: HashMap<String, Vec<&mut Pair>> = HashMap::new();
    for pair in pairs.iter_mut().filter(|pair| pair.answer.is_none()) {
        let test = pair.test.to_lowercase();
        waiting.entry(test).or_default().push(pair);
    }
    let mut spellings: HashMap<String, Vec<Vec<Answer>>> = HashMap::new();
    for (test, candidates) in answers {
        let test = test.to_lowercase();
        spellings.entry(test).or_default().push(candidates);
    }
    for (test, spellings) in spellings {
        if let [candidates] = spellings.as_slice()
            && let Some([pair]) = waiting.get_mut(&test).map(Vec::as_mut_slice)
        {
            pair.answer = best_answer(candidates, pair.input, names);
        }
    }
}
