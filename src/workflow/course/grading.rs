//! Judges the chosen programs of a class, and journals each result as it comes.

use std::sync::Mutex;
use std::time::Duration;

use super::assignment::Assignment;
use super::class::Class;
use super::counterexample::Renewal;
use super::grade::GradeObserver;
use super::grades::{self, Mark};
use super::intake::{CopiedProgram, Intake, Solution};
use super::journal::{Journal, Record};
use super::{counterexample, doubts, shard};
use crate::build::{BuildError, Source};
use crate::execute::{self, Event, Executor, Task, TaskOutcome, Test};
use crate::host::Host;
use crate::model::results::{
    AssignedProblem, Course, FINGERPRINT_VERSION, Report, Shard, SubmissionResult,
};
use crate::model::verdict::Verdict;
use crate::support::digest::Digest;
use crate::support::error::Result;
use crate::support::parallel::{lock, unlock};
use crate::workflow::{Observer, Stage};

pub struct Setup<'a> {
    pub host: &'a Host,
    pub assignment: &'a Assignment,
    /// For each part of the assignment, its executor and its tests.
    pub problems: &'a [(Executor<'a>, Vec<Test>)],
    pub shard: Option<Shard>,
    pub run_all: bool,
    pub wants_counterexamples: bool,
}

pub struct Grading<'a> {
    host: &'a Host,
    /// Its students have no grades yet. A `reason` there is why none of their files could be
    /// judged.
    course: Course,
    journal: Journal,
    programs: Vec<StudentProgram<'a>>,
    /// A row for each student, with a mark for each problem.
    marks: Mutex<Vec<Vec<Mark>>>,
}

/// Counts of programs.
pub struct Workload {
    pub kept: usize,
    pub waiting: usize,
    /// Those of the waiting that an earlier release had judged.
    pub outdated: usize,
}

struct StudentProgram<'a> {
    /// With `part`, its place among the marks.
    student: usize,
    part: usize,
    task: Task<'a>,
    /// What its result is journalled under. Absent if the source cannot even be read as a program.
    key: Option<String>,
}

impl<'a> Grading<'a> {
    /// Reads the files of this shard's students, and takes from the journal what still holds.
    pub fn prepare(setup: &Setup<'a>, mut class: Class, journal: Journal) -> Result<Self> {
        let mut members = std::mem::take(&mut class.members);
        members.sort_by(|a, b| shard::class_order(&a.student, &b.student));
        let course = Course {
            assignment: setup.assignment.name.clone(),
            problems: setup.describe_problems()?,
            layout: class.layout.clone(),
            shard: setup.shard,
            class_fingerprint: shard::class_fingerprint(
                members.iter().map(|member| &member.student),
            ),
            fingerprint_version: FINGERPRINT_VERSION,
            ..Course::default()
        };
        if let Some(shard) = setup.shard {
            members.retain(|member| shard::holds(shard, &member.student.id));
        }

        let mut grading = Self {
            host: setup.host,
            course,
            journal,
            programs: Vec::new(),
            marks: Mutex::default(),
        };
        let mut intake = Intake::new(setup.host, setup.assignment, class)?;
        for member in members {
            setup.host.cancel.check()?;
            let handed_in = intake.take_in(member)?;
            let mut marks = Vec::new();
            for (part, solution) in handed_in.solutions.into_iter().enumerate() {
                marks.push(match solution {
                    Solution::Missing => Mark::Missing,
                    Solution::Unclear(reason) => Mark::Unclear(reason),
                    Solution::Program(copy) => {
                        grading.add_program(setup, &handed_in.student.id, part, copy)
                    }
                });
            }
            lock(&grading.marks).push(marks);
            grading.course.students.push(handed_in.student);
        }
        Ok(grading)
    }

    /// For the student who is added next.
    fn add_program(
        &mut self,
        setup: &Setup<'a>,
        student_id: &str,
        part: usize,
        copy: CopiedProgram,
    ) -> Mark {
        let (executor, tests) = &setup.problems[part];
        let source = Source {
            candidates: copy.candidates,
            ..executor.plan.source_at(&copy.path)
        };
        let identity = self.host.builder.identify(&source).ok();
        let is_folder = copy.path.is_dir();
        let main_file = identity
            .as_ref()
            .and_then(|identity| identity.main_file.clone());
        let task = Task {
            executor,
            tests,
            name: main_file.filter(|_| is_folder).unwrap_or(copy.name),
            is_named_after_entry: is_folder,
            source,
            run_all: setup.run_all,
            expectation: None,
        };
        let key = identity.map(|identity| self.journal_key(&task, part, &identity.fingerprint));
        let kept = key
            .as_ref()
            .and_then(|key| self.journal.take(student_id, executor.plan.id(), key));
        let mark = match kept {
            Some(mut record) => {
                if !setup.wants_counterexamples {
                    record.counterexample = None;
                }
                Mark::Judged(Box::new(record))
            }
            None => Mark::Waiting(Box::new(SubmissionResult {
                student: Some(student_id.to_owned()),
                ..task.result_before_tests()
            })),
        };
        self.programs.push(StudentProgram {
            student: self.course.students.len(),
            part,
            task,
            key,
        });
        mark
    }

    /// A digest of everything that decides the result.
    fn journal_key(&self, task: &Task<'_>, part: usize, program: &Digest) -> String {
        let mut digest = Digest::of("result");
        digest.add(env!("CARGO_PKG_VERSION"));
        digest.add(&self.course.problems[part].fingerprint);
        digest.add(program);
        digest.add(&task.name);
        digest.add(task.run_all);
        for protection in self.host.sandbox.protections() {
            digest.add(protection.name());
        }
        digest.hex()
    }

    pub fn workload(&self) -> Workload {
        let waiting = self.waiting_programs().len();
        Workload {
            kept: self.programs.len() - waiting,
            waiting,
            outdated: self.journal.outdated_records(),
        }
    }

    fn waiting_programs(&self) -> Vec<&StudentProgram<'a>> {
        let marks = lock(&self.marks);
        let is_waiting = |program: &&StudentProgram<'a>| {
            matches!(marks[program.student][program.part], Mark::Waiting(_))
        };
        self.programs.iter().filter(is_waiting).collect()
    }

    pub fn judge(
        &self,
        counterexample_budget: Option<Duration>,
        observer: &dyn GradeObserver,
    ) -> Result<()> {
        let programs = self.waiting_programs();
        let tasks: Vec<Task<'a>> = programs
            .iter()
            .map(|program| program.task.clone())
            .collect();
        let stage = Stage::with_steps(observer, tasks.len());
        // Only a lone student's report is kept current. For a class the work would be quadratic.
        let is_lone_student = self.course.students.len() == 1;
        execute::judge_all(&tasks, &|index, event| {
            let program = programs[index];
            match event {
                Event::Started => {
                    stage.doing(&format!(
                        "judging {}",
                        self.course.students[program.student].name
                    ));
                    return Ok(());
                }
                Event::Tested(so_far) if is_lone_student => {
                    let so_far = self.signed(program, so_far());
                    self.set_mark(program, Mark::Waiting(Box::new(so_far)));
                }
                Event::Tested(_) => {}
                Event::Finished(outcome) => {
                    self.finish(program, *outcome)?;
                    stage.advance(1);
                }
            }
            if is_lone_student {
                observer
                    .checkpoint(&|| grades::report(self.course.clone(), lock(&self.marks).clone()));
            }
            Ok(())
        })?;
        self.doubt_the_problems(observer);
        if let Some(budget) = counterexample_budget {
            self.find_counterexamples(budget, &stage, observer)?;
        }
        Ok(())
    }

    fn finish(&self, program: &StudentProgram<'_>, outcome: TaskOutcome) -> Result<()> {
        // A Ctrl-C reaches the programs too, and must not become their verdict.
        self.host.cancel.check()?;
        let task = &program.task;
        let result = match outcome {
            Ok(result) => result,
            Err(BuildError::Unrecognised(error)) => {
                // The path of the copy means nothing to the reader.
                let mut reason = error.without_file(&task.source.path).message();
                if self.course.problems.len() > 1 {
                    reason = format!("{}: {reason}", self.course.problems[program.part].id);
                }
                self.set_mark(program, Mark::Unclear(reason));
                return Ok(());
            }
            Err(other) => task.result_without_tests(Verdict::JudgeError, other.to_string()),
        };
        let record = Record::new(program.key.clone(), self.signed(program, result));
        self.journal.append(&record)?;
        self.set_mark(program, Mark::Judged(Box::new(record)));
        Ok(())
    }

    fn doubt_the_problems(&self, observer: &dyn Observer) {
        let mut marks = lock(&self.marks);
        for (part, problem) in self.course.problems.iter().enumerate() {
            if let Some(program) = self.programs.iter().find(|program| program.part == part) {
                let of_part = marks.iter_mut().filter_map(|row| row.get_mut(part));
                doubts::doubt_problem(&problem.id, &program.task, of_part.collect(), observer);
            }
        }
    }

    fn signed(&self, program: &StudentProgram<'_>, result: SubmissionResult) -> SubmissionResult {
        SubmissionResult {
            student: Some(self.course.students[program.student].id.clone()),
            ..result
        }
    }

    fn set_mark(&self, program: &StudentProgram<'_>, mark: Mark) {
        lock(&self.marks)[program.student][program.part] = mark;
    }

    /// A fault of a problem's own programs here costs feedback, but never a grade.
    fn find_counterexamples(
        &self,
        budget: Duration,
        stage: &Stage<'_>,
        observer: &dyn Observer,
    ) -> Result<()> {
        let mut first_fault = None;
        for program in &self.programs {
            let mut marks = lock(&self.marks);
            let Mark::Judged(record) = &mut marks[program.student][program.part] else {
                continue;
            };
            if !counterexample::would_help(&program.task, &record.result) {
                record.counterexample = None;
                continue;
            }
            stage.doing(&format!(
                "a counterexample for {}",
                self.course.students[program.student].name
            ));
            match counterexample::renew(record, &program.task, budget) {
                Ok(Renewal::Searched) => self.journal.append(record)?,
                Ok(Renewal::StillHolds) => {}
                Err(error) => {
                    self.host.cancel.check()?;
                    record.counterexample = None;
                    first_fault.get_or_insert(error);
                }
            }
        }
        if let Some(fault) = first_fault {
            observer.warning(&format!("some feedback has no counterexample: {fault}"));
        }
        Ok(())
    }

    pub fn into_report(self) -> Report {
        grades::report(self.course, unlock(self.marks))
    }
}

impl Setup<'_> {
    fn describe_problems(&self) -> Result<Vec<AssignedProblem>> {
        let mut described = Vec::new();
        for (part, (executor, tests)) in self.assignment.parts.iter().zip(self.problems) {
            let mut fingerprint = executor.fingerprint(tests)?;
            for language in self.host.builder.languages.iter() {
                fingerprint.add(language.digest());
            }
            let samples = tests.iter().filter(|test| test.is_sample);
            described.push(AssignedProblem {
                id: part.id.clone(),
                weight: part.weight,
                tests: tests.iter().map(|test| test.name.clone()).collect(),
                samples: samples.map(|test| test.name.clone()).collect(),
                fingerprint: fingerprint.hex(),
            });
        }
        Ok(described)
    }
}
