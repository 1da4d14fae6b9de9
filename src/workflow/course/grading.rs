//! Judges the chosen programs of a class, and turns their scores into grades.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use super::choose::{Choice, choose};
use super::class::Member;
use super::collect::{Code, Collector, Kind};
use super::journal::{Journal, Record};
use super::{Assignment, Class, Layout, counterexample, listed, shard};
use crate::build::{BuildError, Source};
use crate::execute::{self, Entry, Event, Judge};
use crate::host::workspace::Host;
use crate::model::results::{AssignedProblem, Course, Report, Shard, Student, SubmissionResult};
use crate::model::verdict::Verdict;
use crate::support::digest::Digest;
use crate::support::error::{Error, ErrorKind, Result};
use crate::support::files;
use crate::support::interrupt;
use crate::support::parallel::lock;
use crate::support::text;
use crate::tools::Case;

pub struct Plan<'a> {
    pub host: &'a Host,
    pub assignment: &'a Assignment,
    /// One for each problem, and its cases.
    pub judges: &'a [Judge<'a>],
    pub cases: &'a [Vec<Case<'a>>],
    pub shard: Option<Shard>,
    pub run_all: bool,
}

/// What a listener hears of the work.
pub enum Step<'a> {
    Began(&'a str),
    Tested,
    Finished,
}

pub struct Grading<'a> {
    /// Its students have no grades yet. A `reason` there is why none of their files could be judged.
    course: Course,
    journal: Journal,
    tasks: Vec<Task<'a>>,
    /// For each student, how each problem stands.
    states: Mutex<Vec<Vec<State>>>,
}

struct Task<'a> {
    student: usize,
    part: usize,
    entry: Entry<'a>,
    /// None if the source cannot even be read as a program; such a result is not kept.
    key: Option<String>,
}

#[derive(Clone)]
enum State {
    Missing,
    Unclear(String),
    /// With the result so far.
    Waiting(Box<SubmissionResult>),
    Judged(Box<Record>),
}

impl<'a> Grading<'a> {
    /// Reads the files of this shard's students, and takes from the journal what still holds.
    pub fn prepare(plan: &Plan<'a>, mut class: Class, journal: Journal) -> Result<Self> {
        let mut members = std::mem::take(&mut class.members);
        members.sort_by(|a, b| shard::class_order(&a.student, &b.student));
        let course = Course {
            assignment: plan.assignment.name.clone(),
            problems: (0..plan.judges.len())
                .map(|part| plan.describe(part))
                .collect::<Result<_>>()?,
            layout: class.layout.clone(),
            shard: plan.shard,
            class_fingerprint: members
                .iter()
                .fold(Digest::default(), |key, member| {
                    key.with(&member.student.id)
                })
                .hex(),
            ..Course::default()
        };
        let mut grading = Self {
            course,
            journal,
            tasks: Vec::new(),
            states: Mutex::default(),
        };
        let scratch = plan.host.scratch.folder()?;
        members.retain(|member| {
            plan.shard
                .is_none_or(|shard| shard::holds(shard, &member.student.id))
        });
        for Member {
            mut student,
            mut uploads,
        } in members
        {
            interrupt::check()?;
            let mut sent =
                Collector::new(&plan.host.builder.languages, &scratch, &interrupt::SIGNALS);
            if class.layout == Layout::Canvas.id() {
                sent.drop_earlier_copies(&mut uploads, plan.assignment);
            }
            let read = uploads
                .iter()
                .try_for_each(|upload| sent.add(upload, class.archive.as_mut()));
            student.reason = match read {
                Err(error) if error.kind() == ErrorKind::Input => Some(error.message()),
                Err(error) => return Err(error),
                Ok(()) if sent.code.iter().any(|code| code.kind != Kind::Header) => None,
                Ok(()) => Some(why_no_program(&mut sent)),
            };
            student.notes.append(&mut sent.notes);
            let choices = if student.reason.is_none() {
                choose(
                    &sent.code,
                    &sent.others,
                    plan.assignment,
                    &mut student.notes,
                )
            } else {
                Vec::new()
            };
            let states = choices
                .into_iter()
                .enumerate()
                .map(|(part, choice)| match choice {
                    Choice::Missing => Ok(State::Missing),
                    Choice::Unclear(reason) => Ok(State::Unclear(reason)),
                    Choice::Program(files) => grading.add_task(plan, &student.id, part, &files),
                });
            let states = states.collect::<Result<_>>()?;
            lock(&grading.states).push(states);
            grading.course.students.push(student);
        }
        Ok(grading)
    }

    fn add_task(
        &mut self,
        plan: &Plan<'a>,
        student: &str,
        part: usize,
        files: &[&Code],
    ) -> Result<State> {
        let (judge, name) = (&plan.judges[part], files[0].name.clone());
        let (path, start) = match copy_program(files, &plan.host.scratch.folder()?) {
            Ok(copy) => copy,
            Err(_) => {
                return Ok(State::Unclear(format!(
                    "{} cannot be copied under that name",
                    listed([name])
                )));
            }
        };
        let source = Source {
            entry: start,
            ..judge.problem().submission(&path)
        };
        let key = plan.host.builder.fingerprint(&source).ok().map(|program| {
            let setting = (
                env!("CARGO_PKG_VERSION"),
                plan.run_all,
                plan.host.sandbox.protections(),
            );
            let key = Digest::default()
                .with(&self.course.problems[part].fingerprint)
                .with(program)
                .with(&name);
            key.with(format!("{setting:?}")).hex()
        });
        let kept = key
            .as_ref()
            .and_then(|key| self.journal.take(student, &judge.problem().id, key));
        let so_far = SubmissionResult {
            student: Some(student.into()),
            state: crate::model::results::State::Unfinished,
            ..judge.unjudged(&name, Verdict::JudgeError, None)
        };
        let entry = Entry {
            judge,
            cases: &plan.cases[part],
            name,
            source,
            run_all: plan.run_all,
            expectation: None,
        };
        self.tasks.push(Task {
            student: self.course.students.len(),
            part,
            entry,
            key,
        });
        Ok(kept.map_or(State::Waiting(so_far.into()), |record| {
            State::Judged(record.into())
        }))
    }

    pub fn students(&self) -> &[Student] {
        &self.course.students
    }

    fn waiting(&self) -> Vec<&Task<'a>> {
        let states = lock(&self.states);
        self.tasks
            .iter()
            .filter(|task| matches!(states[task.student][task.part], State::Waiting(_)))
            .collect()
    }

    /// How many programs are still to be judged, and how many there are.
    pub fn workload(&self) -> (usize, usize) {
        (self.waiting().len(), self.tasks.len())
    }

    pub fn judge(&self, listener: &(dyn Fn(Step<'_>) -> Result<()> + Sync)) -> Result<()> {
        let tasks = self.waiting();
        let entries: Vec<Entry<'a>> = tasks.iter().map(|task| task.entry.clone()).collect();
        execute::judge_all(&entries, &|index, event| {
            let task = tasks[index];
            let student = &self.course.students[task.student];
            let signed = |result| SubmissionResult {
                student: Some(student.id.clone()),
                ..result
            };
            match event {
                Event::Started => listener(Step::Began(&student.name)),
                // Only a lone student's report is rewritten after each test; for a class that would be quadratic.
                Event::Tested(_) if self.course.students.len() > 1 => Ok(()),
                Event::Tested(so_far) => {
                    let mut states = lock(&self.states);
                    states[task.student][task.part] = State::Waiting(signed(so_far()).into());
                    drop(states);
                    listener(Step::Tested)
                }
                Event::Finished(outcome) => {
                    // A Ctrl-C reaches the programs too, and must not become their verdict.
                    interrupt::check()?;
                    let state = match *outcome {
                        Ok(result) => self.keep(task, signed(result))?,
                        Err(BuildError::Unrecognised(error)) => {
                            State::Unclear(task.in_own_names(&error.message()))
                        }
                        Err(other) => {
                            let message = Some(task.in_own_names(&other.to_string()));
                            self.keep(
                                task,
                                signed(task.entry.judge.unjudged(
                                    &task.entry.name,
                                    Verdict::JudgeError,
                                    message,
                                )),
                            )?
                        }
                    };
                    lock(&self.states)[task.student][task.part] = state;
                    listener(Step::Finished)
                }
            }
        })
    }

    /// A JE is not journalled: whatever caused it may have been mended by the next time.
    fn keep(&self, task: &Task<'_>, result: SubmissionResult) -> Result<State> {
        let record = Record {
            key: task.key.clone().unwrap_or_default(),
            result,
            searched: false,
            counterexample: None,
        };
        if task.key.is_some() && record.result.verdict != Verdict::JudgeError {
            self.journal.append(&record)?;
        }
        Ok(State::Judged(record.into()))
    }

    /// Gives the first fault of a problem's own programs, which costs feedback but never a grade.
    pub fn find_counterexamples(
        &self,
        budget: Duration,
        began: impl Fn(&str),
    ) -> Result<Option<Error>> {
        let mut fault = None;
        for task in &self.tasks {
            let mut states = lock(&self.states);
            let State::Judged(record) = &mut states[task.student][task.part] else {
                continue;
            };
            if record.searched
                || record.result.verdict == Verdict::JudgeError
                || !counterexample::would_help(&task.entry, &record.result)
            {
                continue;
            }
            began(&self.course.students[task.student].name);
            match counterexample::find(&task.entry, budget) {
                Ok(found) => {
                    (record.searched, record.counterexample) = (true, found);
                    self.journal.append(record)?;
                }
                Err(error) => {
                    interrupt::check()?;
                    fault.get_or_insert(error);
                }
            }
        }
        Ok(fault)
    }

    /// The results so far.
    pub fn snapshot(&self) -> Report {
        report(self.course.clone(), lock(&self.states).clone())
    }

    pub fn finish(self) -> Report {
        report(self.course, std::mem::take(&mut lock(&self.states)))
    }
}

impl Plan<'_> {
    fn describe(&self, part: usize) -> Result<AssignedProblem> {
        let (judge, cases) = (&self.judges[part], &self.cases[part]);
        let languages = self.host.builder.languages.iter();
        let key = languages.fold(
            Digest::default().with(judge.fingerprint(cases)?),
            |key, language| {
                key.with(format!(
                    "{:?}",
                    (
                        &language.id,
                        &language.flags,
                        &language.compile,
                        language.digest().hex()
                    )
                ))
            },
        );
        Ok(AssignedProblem {
            id: judge.problem().id.clone(),
            weight: self.assignment.parts[part].weight,
            tests: cases.iter().map(|case| case.name.clone()).collect(),
            samples: cases
                .iter()
                .filter(|case| case.is_sample)
                .map(|case| case.name.clone())
                .collect(),
            fingerprint: key.hex(),
        })
    }
}

impl Task<'_> {
    /// The copy's path means nothing to the reader.
    fn in_own_names(&self, message: &str) -> String {
        message.replace(&*self.entry.source.path.to_string_lossy(), &self.entry.name)
    }
}

fn why_no_program(sent: &mut Collector<'_>) -> String {
    let names: Vec<&String> = sent
        .others
        .iter()
        .chain(sent.code.iter().map(|code| &code.name))
        .collect();
    if !names.is_empty() {
        return format!(
            "sent no program in a known language, only {}",
            listed(names)
        );
    }
    sent.notes.pop().map_or("sent nothing".into(), |note| {
        format!("sent no program: {note}")
    })
}

/// Copies the files, less the folders that they all lie in. Gives what to build, and the file to start from.
fn copy_program(program: &[&Code], folder: &Path) -> Result<(PathBuf, Option<String>)> {
    let start = Path::new(&program[0].name);
    let holds_all = |above: &&Path| {
        program
            .iter()
            .all(|code| Path::new(&code.name).starts_with(above))
    };
    let shared = start
        .ancestors()
        .skip(1)
        .find(holds_all)
        .unwrap_or(Path::new(""));
    let inner = |code: &Code| files::relative(Path::new(&code.name), shared);
    program
        .iter()
        .try_for_each(|code| files::write(&folder.join(inner(code)), &code.content))?;
    Ok(match program {
        [only] => (folder.join(inner(only)), None),
        // Java starts from a class.
        _ if start.extension().is_some_and(|end| end == "java") => {
            (folder.into(), Some(files::stem_of(start)))
        }
        _ => (folder.into(), Some(inner(program[0]))),
    })
}

fn report(mut course: Course, states: Vec<Vec<State>>) -> Report {
    let mut results = Vec::new();
    for (student, states) in course.students.iter_mut().zip(states) {
        let mut grade = student.reason.is_none().then_some(0.0);
        let mut reasons: Vec<String> = student.reason.take().into_iter().collect();
        for (AssignedProblem { id, weight, .. }, state) in course.problems.iter().zip(states) {
            let obstacle = match state {
                State::Missing => {
                    reasons.push(format!("sent nothing for {id}"));
                    None
                }
                State::Unclear(reason) => Some(reason),
                State::Waiting(so_far) => {
                    course.unfinished = true;
                    results.push(*so_far);
                    Some(format!("grading stopped before {id} was finished"))
                }
                State::Judged(record) => {
                    let Record {
                        result,
                        counterexample,
                        ..
                    } = *record;
                    student
                        .counterexamples
                        .extend(counterexample.map(|found| (id.clone(), found)));
                    let share = if result.max_score > 0.0 {
                        result.score / result.max_score
                    } else {
                        0.0
                    };
                    grade = grade.map(|grade| grade + weight * share);
                    let fault =
                        (result.verdict == Verdict::JudgeError).then(|| why_not_judged(&result));
                    results.push(result);
                    fault
                }
            };
            grade = grade.filter(|_| obstacle.is_none());
            reasons.extend(obstacle);
        }
        student.grade = grade.map(text::to_hundredths);
        student.reason = (!reasons.is_empty()).then(|| reasons.join("; "));
    }
    Report {
        course: Some(course),
        ..Report::of(results)
    }
}

/// Students read the reason too, and what a checker says may quote a hidden test.
fn why_not_judged(result: &SubmissionResult) -> String {
    let before_any_test = result
        .message
        .as_deref()
        .filter(|_| result.tests.is_empty());
    let cause = before_any_test
        .and_then(|message| message.lines().next())
        .unwrap_or("a fault of the problem or the host");
    format!("{} could not be judged (JE): {cause}", result.problem)
}
