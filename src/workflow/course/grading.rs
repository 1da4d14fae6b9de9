//! Judges the chosen programs of a class, and journals each result as it comes.

use std::collections::HashMap;
use std::sync::Mutex;

use super::class::Class;
use super::counterexample::{Hunt, Judged};
use super::grade::GradeObserver;
use super::grades::{self, Standing};
use super::intake::{CopiedProgram, Intake, Solution};
use super::journal::{Journal, Record};
use super::setup::{Setup, StudentProgram, code_allowance};
use super::sources::SourceFolder;
use super::{doubts, shard};
use crate::build::{self, BuildError};
use crate::execute::{self, Event, Task, TaskOutcome};
use crate::model::results::{
    Course, FINGERPRINT_VERSION, Report, Student, SubmissionResult, TestResult,
};
use crate::model::verdict::Verdict;
use crate::support::digest::Digest;
use crate::support::error::Result;
use crate::support::parallel::{lock, unlock};
use crate::workflow::{Observer, Stage};

pub struct Grading<'a> {
    setup: &'a Setup<'a>,
    /// Its students have no grades yet. A `reason` there is why none of their files could be
    /// judged.
    course: Course,
    journal: Journal,
    programs: Vec<StudentProgram<'a>>,
    /// A row for each student, with a standing for each problem.
    standings: Mutex<Vec<Vec<Standing>>>,
    /// By the id of a mistake.
    shrunk_inputs: Mutex<HashMap<String, TestResult>>,
}

/// Counts of programs.
pub struct Workload {
    pub kept: usize,
    pub waiting: usize,
    /// Those of the waiting that an earlier release had judged.
    pub outdated: usize,
}

impl<'a> Grading<'a> {
    /// Reads the files of this shard's students, and takes from the journal what still holds.
    pub fn prepare(
        setup: &'a Setup<'a>,
        mut class: Class,
        journal: Journal,
        mut sources: Option<SourceFolder>,
    ) -> Result<Self> {
        let mut members = std::mem::take(&mut class.members);
        members.sort_by(|a, b| shard::class_order(&a.student, &b.student));
        let course = Course {
            assignment: setup.assignment.name.clone(),
            problems: setup.describe_problems()?,
            layout: class.layout.id().to_owned(),
            visibility: setup.assignment.visibility,
            shard: setup.shard,
            class_fingerprint: shard::class_fingerprint(
                members.iter().map(|member| &member.student),
            ),
            fingerprint_version: FINGERPRINT_VERSION,
            ..Course::default()
        };
        let code_allowance = code_allowance(members.len() * course.problems.len());
        if let Some(shard) = setup.shard {
            members.retain(|member| shard::holds(shard, &member.student.id));
        }
        if let Some(id) = setup.only {
            members.retain(|member| member.student.id == id);
        }

        let mut grading = Self {
            setup,
            course,
            journal,
            programs: Vec::new(),
            standings: Mutex::default(),
            shrunk_inputs: Mutex::default(),
        };
        let mut intake = Intake::new(setup.host, setup.assignment, class)?;
        for member in members {
            setup.host.cancel.check()?;
            let handed_in = intake.take_in(member)?;
            let mut standings = Vec::new();
            for (part, solution) in handed_in.solutions.into_iter().enumerate() {
                standings.push(match solution {
                    Solution::Missing => Standing::Missing,
                    Solution::Unclear(reason) => Standing::Unclear(reason),
                    Solution::Program(copy) => {
                        let program = grading.program_of(copy, part, code_allowance);
                        if let Some(sources) = &mut sources {
                            grading.write_sources(&program, &handed_in.student, sources)?;
                        }
                        let standing = grading.first_standing(&program, &handed_in.student.id);
                        grading.programs.push(program);
                        standing
                    }
                });
            }
            lock(&grading.standings).push(standings);
            grading.course.students.push(handed_in.student);
        }
        Ok(grading)
    }

    /// For the student who is added next.
    fn program_of(
        &self,
        copy: CopiedProgram,
        part: usize,
        code_allowance: usize,
    ) -> StudentProgram<'a> {
        let builder = &self.setup.host.builder;
        let (executor, tests) = &self.setup.problems[part];
        let mut task = copy.into_task(executor, tests, self.setup.run_all);
        let identity = builder.identify(&task.source).ok();
        if let Some(main_file) = identity
            .as_ref()
            .and_then(|identity| identity.main_file.as_ref())
            && task.is_named_after_entry
        {
            task.name.clone_from(main_file);
        }
        StudentProgram {
            student: self.course.students.len(),
            part,
            key: identity.map(|identity| self.journal_key(&task, part, &identity.fingerprint)),
            code: task.code(code_allowance),
            task,
        }
    }

    fn write_sources(
        &self,
        program: &StudentProgram<'_>,
        student: &Student,
        sources: &mut SourceFolder,
    ) -> Result<()> {
        let files = build::code_files(&program.task.source, &self.setup.host.builder.languages);
        let problems = &self.course.problems;
        let problem = (problems.len() > 1).then(|| problems[program.part].id.as_str());
        sources.add(student, problem, &files)
    }

    /// The journalled result, if that still holds.
    fn first_standing(&mut self, program: &StudentProgram<'_>, student_id: &str) -> Standing {
        let problem = program.task.executor.plan.id();
        let key = program.key.as_ref();
        match key.and_then(|key| self.journal.take(student_id, problem, key)) {
            Some(record) => Standing::Judged(Box::new(record)),
            None => Standing::Waiting(Box::new(SubmissionResult {
                student: Some(student_id.to_owned()),
                ..program.task.result_before_tests()
            })),
        }
    }

    /// A digest of everything that decides the result.
    fn journal_key(&self, task: &Task<'_>, part: usize, program: &Digest) -> String {
        let mut digest = Digest::of("result");
        digest.add(env!("CARGO_PKG_VERSION"));
        digest.add(&self.course.problems[part].fingerprint);
        digest.add(program);
        digest.add(&task.name);
        digest.add(task.run_all);
        for protection in self.setup.host.sandbox.protections() {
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
        let standings = lock(&self.standings);
        let is_waiting = |program: &&StudentProgram<'a>| {
            matches!(
                standings[program.student][program.part],
                Standing::Waiting(_)
            )
        };
        self.programs.iter().filter(is_waiting).collect()
    }

    pub fn judge(&self, observer: &dyn GradeObserver) -> Result<()> {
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
                Event::Tested(_, so_far) if is_lone_student => {
                    let so_far = self.signed(program, so_far());
                    self.set_standing(program, Standing::Waiting(Box::new(so_far)));
                }
                Event::Tested(..) => {}
                Event::Finished(outcome) => {
                    self.finish(program, *outcome)?;
                    stage.advance(1);
                }
            }
            if is_lone_student {
                observer.checkpoint(&|| {
                    let mut report =
                        grades::report(self.course.clone(), lock(&self.standings).clone());
                    self.setup.review.apply(&mut report);
                    report
                });
            }
            Ok(())
        })?;
        self.doubt_the_problems(observer);
        self.find_counterexamples(&stage, observer)
    }

    fn finish(&self, program: &StudentProgram<'_>, outcome: TaskOutcome) -> Result<()> {
        // A Ctrl-C reaches the programs too, and must not become their verdict.
        self.setup.host.cancel.check()?;
        let task = &program.task;
        let result = match outcome {
            Ok(result) => result,
            Err(BuildError::Unrecognised(error)) => {
                // The path of the copy means nothing to the reader.
                let mut reason = error.without_file(&task.source.path).message();
                if self.course.problems.len() > 1 {
                    reason = format!("{}: {reason}", self.course.problems[program.part].id);
                }
                self.set_standing(program, Standing::Unclear(reason));
                return Ok(());
            }
            Err(other) => task.result_without_tests(Verdict::JudgeError, other.to_string()),
        };
        let record = Record::new(program.key.clone(), self.signed(program, result));
        self.journal.append(&record)?;
        self.set_standing(program, Standing::Judged(Box::new(record)));
        Ok(())
    }

    fn doubt_the_problems(&self, observer: &dyn Observer) {
        let mut standings = lock(&self.standings);
        for (part, problem) in self.course.problems.iter().enumerate() {
            if let Some(program) = self.programs.iter().find(|program| program.part == part) {
                let of_part = standings.iter_mut().filter_map(|row| row.get_mut(part));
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

    fn set_standing(&self, program: &StudentProgram<'_>, standing: Standing) {
        lock(&self.standings)[program.student][program.part] = standing;
    }

    fn find_counterexamples(&self, stage: &Stage<'_>, observer: &dyn Observer) -> Result<()> {
        let mut standings = lock(&self.standings);
        let mut programs = self.programs.iter().peekable();
        let mut judged = Vec::new();
        // The programs are in the order of the standings.
        for (student, row) in standings.iter_mut().enumerate() {
            for (part, standing) in row.iter_mut().enumerate() {
                let program = programs.next_if(|next| (next.student, next.part) == (student, part));
                if let (Some(program), Standing::Judged(record)) = (program, standing) {
                    judged.push(Judged {
                        task: &program.task,
                        record,
                    });
                }
            }
        }
        let hunt = Hunt {
            journal: &self.journal,
            budget_for_feedback: self.setup.counterexample_budget,
            stage,
            observer,
        };
        *lock(&self.shrunk_inputs) = hunt.go_through(judged)?;
        Ok(())
    }

    pub fn into_report(self) -> Report {
        let mut standings = unlock(self.standings);
        for program in self.programs {
            if let Standing::Judged(record) = &mut standings[program.student][program.part] {
                record.result.code = program.code;
            }
        }
        let mut report = grades::report(self.course, standings);
        self.setup.review.apply(&mut report);
        let mut shrunk_inputs = unlock(self.shrunk_inputs);
        for mistake in report
            .course
            .iter_mut()
            .flat_map(|course| &mut course.mistakes)
        {
            mistake.shrunk = shrunk_inputs.remove(&mistake.id);
        }
        report
    }
}
