//! Writes `problem.yaml`, the time limit, and the folders that a Kattis package brings along.

use super::{Draft, Target, quoted};
use crate::support::digest::Digest;
use crate::support::error::Result;
use crate::support::quantities::MIB;

impl Draft<'_> {
    pub(super) fn title(&self) -> &str {
        let package = &self.plan.package;
        if package.title.is_empty() {
            &package.id
        } else {
            &package.title
        }
    }

    pub(super) fn add_settings(&mut self) -> Result<()> {
        let text = self.description() + &self.judging() + &self.limits();
        self.tree.add_bytes("problem.yaml", text);

        // The format has no key for it.
        let seconds = self.plan.settings.time().0.as_secs_f64();
        match self.target {
            Target::Kattis => self.tree.add_bytes(".timelimit", format!("{seconds}\n")),
            Target::Domjudge => self
                .tree
                .add_bytes("domjudge-problem.ini", format!("timelimit = {seconds}\n")),
        }

        let package = &self.plan.package;
        for name in ["attachments", "include"] {
            let folder = package.root.join(name);
            if folder.is_dir()
                && (name == "attachments" || !package.build_rules.includes.is_empty())
            {
                self.tree.add_folder(&format!("{name}/"), &folder)?;
            }
        }
        Ok(())
    }

    fn description(&self) -> String {
        let mut credits = self.plan.package.credits.clone();
        credits.entry("uuid").or_insert_with(|| self.new_uuid());
        let mut text = format!("name: {}\n", quoted(self.title()));
        for (key, value) in credits {
            text += &format!("{key}: {}\n", quoted(&value));
        }
        text
    }

    /// It stays the same from one export to the next.
    fn new_uuid(&self) -> String {
        let hex = Digest::of("uuid")
            .with(self.plan.id())
            .with(self.title())
            .hex();
        format!(
            "{}-{}-8{}-8{}-{}",
            &hex[..8],
            &hex[8..12],
            &hex[13..16],
            &hex[17..20],
            &hex[20..32]
        )
    }

    fn judging(&self) -> String {
        let mut text = String::new();
        if self.plan.has_points {
            text += "type: scoring\ngrading:\n  show_test_data_groups: true\n";
        }
        if !self.plan.jury().is_empty() {
            text += "validation: custom";
            if self.plan.package.protocol.interactor().is_some() {
                text += " interactive";
            }
            if self.target.takes_scores_from_validator(self.plan) {
                text += " score";
            }
            text += "\n";
        }
        text
    }

    fn limits(&self) -> String {
        let settings = &self.plan.settings;
        let package = &self.plan.package;
        let rules = &package.build_rules;
        let longest_answer = self
            .tests
            .iter()
            .map(|test| test.answer.size())
            .max()
            .unwrap_or(0);
        let mebibytes = |bytes: u64| bytes.div_ceil(MIB) as f64;
        let limits = [
            ("memory", Some(mebibytes(settings.memory().0))),
            ("output", Some(mebibytes(settings.output(longest_answer).0))),
            ("time_multiplier", Some(package.timing.accepted_margin)),
            ("time_safety_margin", Some(package.timing.rejected_margin)),
            (
                "validation_time",
                Some(package.tool_limits.time.as_secs_f64().ceil()),
            ),
            (
                "validation_memory",
                Some(mebibytes(package.tool_limits.memory)),
            ),
            (
                "code",
                rules.code_limit.map(|size| size.0.div_ceil(1024) as f64),
            ),
            (
                "compilation_time",
                rules
                    .compile_time_limit
                    .map(|time| time.0.as_secs_f64().ceil()),
            ),
            (
                "compilation_memory",
                rules.compile_memory_limit.map(|size| mebibytes(size.0)),
            ),
        ];
        let lines = limits
            .into_iter()
            .filter_map(|(key, value)| Some(format!("  {key}: {}\n", value?)));
        format!("limits:\n{}", String::from_iter(lines))
    }
}
