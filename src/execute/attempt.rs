//! Runs one program on one test.

use std::io::{self, BufRead, BufReader};
use std::time::Duration;

use super::Judge;
use super::diagnosis::{self, Fault};
use crate::build::Program;
use crate::model::comparison::{self, Spacing};
use crate::model::results::{Evidence, TestResult};
use crate::model::verdict::Verdict;
use crate::package::{CheckerScoring, Convention, Rules, Tool};
use crate::sandbox::{Exit, relay};
use crate::sandbox::{Facts, Limits, Stop, Turn};
use crate::support::error::{Context, Error, Result};
use crate::support::spool::Spool;
use crate::support::text;
use crate::tools::{Case, Data, Mark, Referee, Ruling};

/// A run between these fractions of the time limit is repeated alone. Past the second it is stopped.
const NEAR_LIMIT: (f64, f64) = (0.9, 1.25);

/// One go at a test, over all its passes.
struct Attempt<'a> {
    judge: &'a Judge<'a>,
    program: &'a Program,
    case: &'a Case<'a>,
    turn: Turn<'a>,
    limit: Duration,
    bounds: Limits,
    unwanted: &'a dyn Fn() -> bool,
    result: TestResult,
    evidence: Evidence,
    rerun: Option<Rerun>,
}

/// Asks for a second attempt, alone, because something other than the submission may have decided the first.
#[derive(Clone, Copy, Default)]
struct Rerun {
    /// For an interactor that kept the submission waiting.
    more_wall: Duration,
}

impl Judge<'_> {
    /// The result means nothing once `unwanted` holds. A fault of the host or the problem gives JE.
    pub fn try_case(
        &self,
        program: &Program,
        case: &Case<'_>,
        unwanted: &dyn Fn() -> bool,
    ) -> Result<TestResult> {
        let limit = self.time_limit_for(program);
        let (first, rerun) = self.attempt(program, case, limit, None, unwanted)?;
        if rerun.is_none() || unwanted() {
            return Ok(first);
        }
        let (second, _) = self.attempt(program, case, limit, rerun, unwanted)?;
        // Load only ever adds time, so a pass stands.
        let keep_first = first.verdict.is_accepted()
            && (!second.verdict.is_accepted() || first.cpu_ms() < second.cpu_ms());
        Ok(TestResult {
            rerun: true,
            ..if keep_first { first } else { second }
        })
    }

    /// A rough try under another time limit: being near it is no reason for a second run.
    pub fn try_case_within(
        &self,
        limit: Duration,
        program: &Program,
        case: &Case<'_>,
    ) -> Result<TestResult> {
        let attempt = |rerun| {
            self.attempt(
                program,
                case,
                limit.mul_f64(program.time_factor),
                rerun,
                &|| false,
            )
        };
        match attempt(None)? {
            (starved, rerun @ Some(_)) if starved.verdict == Verdict::JudgeError => {
                Ok(attempt(rerun)?.0)
            }
            (result, _) => Ok(result),
        }
    }

    fn attempt(
        &self,
        program: &Program,
        case: &Case<'_>,
        limit: Duration,
        rerun: Option<Rerun>,
        unwanted: &dyn Fn() -> bool,
    ) -> Result<(TestResult, Option<Rerun>)> {
        let (problem, sandbox) = (self.problem(), &self.tools.host.sandbox);
        let alone = rerun.is_some();
        let wall = limit * 2 + Duration::from_secs(1) + rerun.unwrap_or_default().more_wall;
        let bounds = Limits {
            cpu: limit.mul_f64(NEAR_LIMIT.1) + Duration::from_millis(20),
            wall,
            deadline: wall * if alone { 20 } else { 4 },
            memory: problem.settings.memory().0,
            output: problem.settings.output(case.answer.size()).0,
        };
        let turn = if alone {
            sandbox.turn_alone()
        } else {
            sandbox.turn()
        };
        let (evidence, result) = (Evidence::default(), blank_result(case));
        let mut attempt = Attempt {
            judge: self,
            program,
            case,
            turn,
            limit,
            bounds,
            unwanted,
            result,
            evidence,
            rerun: None,
        };
        let fault = match attempt.run_passes() {
            Err(error) if error.is_interruption() => return Err(error),
            Err(error) => Some(
                Fault::new(Verdict::JudgeError, error.message())
                    .hint(error.help().unwrap_or_default()),
            ),
            Ok(fault) => fault,
        };
        let Attempt {
            mut result,
            evidence,
            rerun,
            ..
        } = attempt;
        let is_near = result.cpu_ms() as f64 >= limit.as_millis() as f64 * NEAR_LIMIT.0;
        let Some(Fault {
            verdict,
            message,
            hint,
        }) = fault
        else {
            return Ok((result, is_near.then(Rerun::default)));
        };
        let input = text::excerpt(&case.input.start(8192).unwrap_or_default(), 12, 72);
        (result.verdict, result.score, result.message) =
            (verdict, case.rules.points_if_rejected, Some(message));
        result.evidence = Some(Box::new(Evidence {
            hint,
            input,
            ..evidence
        }));
        Ok((result, rerun))
    }

    /// How the problem would judge `output`, had a program printed it.
    pub fn try_output(&self, case: &Case<'_>, output: &Data) -> Result<Ruling> {
        let output = Spool::holding(BufReader::new(output.raw()?))?;
        if self.problem().checkers.is_empty() {
            return Ok(self.compare(case, &output)?.0);
        }
        Referee::new(&self.tools, case)?.check(
            &case.input,
            &output,
            &self.tools.host.sandbox.turn(),
        )
    }

    fn compare(&self, case: &Case<'_>, output: &Spool) -> Result<(Ruling, Evidence)> {
        let comparison = self.problem().comparison(case.rules);
        // Where a package asks for exact spacing, it means that of the answer's own bytes.
        let is_verbatim = case
            .rules
            .comparison
            .is_some_and(|own| own.spacing == Spacing::Exact);
        let answer = || -> Result<Box<dyn BufRead>> {
            Ok(if is_verbatim {
                Box::new(BufReader::new(case.answer.raw()?))
            } else {
                Box::new(case.answer.clean()?)
            })
        };
        let step = "compare the output with the answer";
        let Some(difference) = comparison
            .first_difference(answer()?, output.reader())
            .trying_to(step)?
        else {
            return Ok((
                Ruling {
                    is_accepted: true,
                    ..Ruling::default()
                },
                Evidence::default(),
            ));
        };
        let reopen = || answer().map_err(|error| io::Error::other(error.message()));
        let comparison::Explanation {
            message,
            answer_line,
            hint,
            diff,
        } = comparison::explain(comparison, difference, reopen, || output.reader())
            .trying_to(step)?;
        Ok((
            Ruling {
                message,
                answer_line: Some(answer_line),
                ..Ruling::default()
            },
            Evidence {
                hint: hint.unwrap_or_default(),
                diff,
                ..Evidence::default()
            },
        ))
    }
}

fn blank_result(case: &Case<'_>) -> TestResult {
    let (usage, score, rerun, message, evidence) = Default::default();
    let (name, verdict, sample) = (case.name.clone(), Verdict::Accepted, case.is_sample);
    TestResult {
        name,
        verdict,
        usage,
        score,
        sample,
        rerun,
        message,
        evidence,
    }
}

impl Attempt<'_> {
    fn run_passes(&mut self) -> Result<Option<Fault>> {
        let problem = self.judge.problem();
        let needs_referee = problem.interactor.is_some() || !problem.checkers.is_empty();
        let mut referee = needs_referee
            .then(|| Referee::new(&self.judge.tools, self.case))
            .transpose()?;
        let mut input = self.case.input.clone();
        for _ in 0..problem.passes.unwrap_or(1) {
            let outcome = match (&problem.interactor, &mut referee) {
                (Some(interactor), Some(referee)) => self.converse(interactor, referee, &input)?,
                (_, referee) => self.run_and_check(referee.as_mut(), &input)?,
            };
            let ruling = match outcome {
                Err(fault) => return Ok(Some(fault)),
                Ok(ruling) if !ruling.is_accepted => {
                    let message = if ruling.message.is_empty() {
                        "the checker rejected the output".into()
                    } else {
                        ruling.message
                    };
                    return Ok(Some(
                        Fault::new(Verdict::WrongAnswer, message)
                            .hint(std::mem::take(&mut self.evidence.hint)),
                    ));
                }
                Ok(ruling) => ruling,
            };
            match ruling.next_input {
                Some(next) => input = next,
                None => {
                    self.result.score = score_of(ruling.mark, self.case.rules)?;
                    self.result.message =
                        Some(ruling.message).filter(|message| !message.is_empty());
                    return Ok(None);
                }
            }
        }
        Err(Error::host(format!(
            "the checker asked for more than {}",
            text::count(problem.passes.unwrap_or(1) as usize, "run")
        )))
    }

    /// Notes how a run went, and gives its fault if it has one.
    fn observe(&mut self, facts: &Facts, stderr: &Spool) -> Option<Fault> {
        let result = self.result.usage.get_or_insert_default();
        result.cpu_ms = result.cpu_ms.max(facts.cpu.as_millis() as u64);
        result.wall_ms = result.wall_ms.max(facts.wall.as_millis() as u64);
        result.memory_kib = result.memory_kib.max(facts.memory / 1024);
        let said = if stderr.size() > 0 {
            diagnosis::gist(stderr, self.program)
        } else {
            Vec::new()
        };
        self.evidence.stderr = text::tail(&said, diagnosis::STDERR_LINES);
        let fault = diagnosis::fault_in(facts, self.limit, &self.bounds, self.program, &said)?;
        let is_doubtful = match facts.stop {
            None => fault.verdict == Verdict::TimeLimit,
            Some(Stop::Starved) => true,
            // Without `/proc`, a run that got some CPU may just have been kept waiting.
            Some(Stop::Wall) => facts.waited.is_none() && facts.cpu > facts.wall / 100,
            Some(_) => false,
        };
        self.rerun = is_doubtful.then(Rerun::default);
        Some(fault)
    }

    fn run_and_check(
        &mut self,
        referee: Option<&mut Referee<'_>>,
        input: &Data,
    ) -> Result<Result<Ruling, Fault>> {
        let (tools, settings) = (&self.judge.tools, &self.judge.problem().settings);
        let mut slot = tools.host.sandbox.slot()?;
        let stdin = tools.furnish(&mut slot, self.program, input, self.case.rules)?;
        let launch = self
            .program
            .launch(&self.case.rules.arguments, self.bounds)?;
        let run = slot.capture(&launch, &stdin, &self.turn, self.unwanted)?;
        let fault = self.observe(&run.facts, &run.stderr);
        let written = settings
            .output_file
            .as_ref()
            .and_then(|name| slot.collect(name));
        let output = written.unwrap_or(run.stdout);
        let mut file_hint =
            || diagnosis::file_hint(self.program, settings, &mut slot, output.size() == 0);
        if let Some(fault) = fault {
            return Ok(Err(
                match file_hint().filter(|_| fault.verdict == Verdict::RunTimeError) {
                    Some(hint) => fault.hint(hint),
                    None => fault,
                },
            ));
        }
        let ruling = match referee {
            Some(referee) => {
                self.evidence.output = text::excerpt(&output.start(4096), 6, 72);
                referee.check(input, &output, &self.turn)?
            }
            None => {
                let (ruling, Evidence { hint, diff, .. }) =
                    self.judge.compare(self.case, &output)?;
                (self.evidence.hint, self.evidence.diff) = (hint, diff);
                ruling
            }
        };
        if !ruling.is_accepted
            && let Some(hint) = file_hint()
        {
            self.evidence.hint = hint;
        } else if !ruling.is_accepted && self.evidence.stderr.contains("Exception in thread") {
            self.evidence.hint =
                "a thread crashed, though the program ended with exit code 0".into();
        }
        Ok(Ok(ruling))
    }

    fn converse(
        &mut self,
        interactor: &Tool,
        referee: &mut Referee<'_>,
        input: &Data,
    ) -> Result<Result<Ruling, Fault>> {
        let (tools, problem) = (&self.judge.tools, self.judge.problem());
        let mut slot = tools.host.sandbox.slot()?;
        tools.furnish(&mut slot, self.program, input, self.case.rules)?;
        // It sleeps while the submission works, so the dialogue keeps its time, not the sandbox.
        let patience = problem.tool_limits.time;
        let forever = self.bounds.deadline + patience * 30;
        let bounds = Limits {
            wall: forever,
            deadline: forever,
            ..problem.tool_limits.bounds()
        };
        let theirs = referee.launch("interactor", interactor, input, bounds)?;
        let ours = self
            .program
            .launch(&self.case.rules.arguments, self.bounds)?;
        let talk = relay::hold(
            (&mut slot, &ours),
            (&mut referee.slot, &theirs),
            &|facts| may_accept(facts, interactor.convention),
            patience,
            &self.turn,
            self.unwanted,
        )?;
        let fault = self.observe(&talk.submission, &talk.submission_stderr);
        self.evidence.dialogue = talk.transcript;
        // Half the wall limit is more than the submission's own work can take.
        let Facts { cpu, waited, .. } = talk.interactor;
        if talk.submission.stop == Some(Stop::Wall)
            && cpu + waited.unwrap_or_default() > self.bounds.wall / 2
        {
            self.rerun = Some(Rerun {
                more_wall: if cpu > self.bounds.wall / 4 {
                    patience
                } else {
                    Duration::ZERO
                },
            });
        }
        let ruling = referee.ruling(
            "interactor",
            interactor,
            &talk.interactor,
            &talk.interactor_stderr,
        );
        Ok(match (ruling, fault) {
            // Whatever it says after the submission's failure cut the dialogue short is only an echo of that.
            (_, Some(fault)) if talk.was_cut_short && talk.interactor.stop.is_none() => Err(fault),
            (Err(error), _) => return Err(error),
            (Ok(ruling), _) if !ruling.is_accepted => Ok(ruling),
            (_, Some(fault)) => Err(fault),
            (Ok(ruling), None)
                if interactor.convention == Convention::Kattis || problem.checkers.is_empty() =>
            {
                Ok(ruling)
            }
            (Ok(first), None) => {
                let log = referee.log()?;
                let second = referee.check(input, &log, &self.turn)?;
                Ok(Ruling {
                    mark: second.mark.or(first.mark),
                    ..second
                })
            }
        })
    }
}

fn score_of(mark: Option<Mark>, rules: &Rules) -> Result<f64> {
    let score = match (mark, rules.checker_scoring) {
        (_, CheckerScoring::Ignored) => return Ok(rules.points),
        (Some(Mark::Points(points)), CheckerScoring::Required) => return Ok(points),
        (_, CheckerScoring::Required) => {
            return Err(Error::host(
                "the checker accepted the output without writing score.txt",
            ));
        }
        (None, _) => return Ok(rules.points),
        (Some(_), CheckerScoring::Forbidden) => {
            return Err(Error::host(
                "the checker gave a score, but this test is pass-fail",
            ));
        }
        // Samples are worth nothing, whatever the checker makes of them.
        _ if rules.points == 0.0 => 0.0,
        (Some(Mark::Points(points)), _)
        | (Some(Mark::Unscaled(points)), CheckerScoring::OptionalPoints) => points,
        (Some(Mark::Fraction(fraction) | Mark::Unscaled(fraction)), _) => fraction * rules.points,
    };
    if !(0.0..=rules.points + 1e-9).contains(&score) {
        let error = Error::host(format!(
            "the checker gave {} points to a test worth {}",
            text::number(score),
            text::number(rules.points)
        ));
        return Err(error.with_help(
            "score.txt holds points; score_multiplier.txt and testlib's `points` hold a fraction from 0 to 1",
        ));
    }
    Ok(score)
}

fn may_accept(interactor: &Facts, convention: Convention) -> bool {
    interactor.stop.is_none()
        && match convention {
            Convention::Kattis => interactor.exit == Exit::Code(42),
            Convention::Testlib => matches!(interactor.exit, Exit::Code(0 | 7 | 16..)),
        }
}
