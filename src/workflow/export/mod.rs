//! `export`: writes a problem, or all those of an assignment, in a form for others to use.
//!
//! It is written in a scratch folder and tried there. Only then does it go to its place.

mod handout;
mod kattis;
mod tree;

use std::fs;
use std::path::Path;

pub use self::kattis::Target;
use self::tree::Tree;
use super::course::Assignment;
use super::{Judge, Observer, settle};
use crate::execute::Plan;
use crate::model::results::Report;
use crate::support::cancel::Cancel;
use crate::support::error::{Error, Result};
use crate::support::files;

pub enum Export<'a> {
    /// The public tests, for students to try their work on.
    Handout(&'a Assignment),
    /// The whole problem, for a contest system.
    Package(&'a Plan, Target),
}

pub struct ExportRequest<'a> {
    pub export: Export<'a>,
    /// A folder, or a file whose name ends in `.zip`.
    pub out: &'a Path,
}

pub struct Exported {
    /// The paths of the files in what was written.
    pub files: Vec<String>,
    /// What the problem's submissions get in a package. It is empty for a handout.
    pub report: Report,
}

impl Judge {
    pub(crate) fn export(
        &self,
        request: &ExportRequest<'_>,
        observer: &dyn Observer,
        cancel: &Cancel,
    ) -> Result<Exported> {
        let out = request.out;
        refuse_to_overwrite(out)?;
        let (tree, report) = match request.export {
            Export::Handout(assignment) => {
                let (host, plans) =
                    self.start_on(&assignment.plans(), self.sandbox_mode(), observer, cancel)?;
                let draft = host.scratch.folder()?;
                self.write_handout(&assignment.name, &plans, &host, &draft, observer)?;
                (Tree::of_folder(&draft)?, Report::of(Vec::new()))
            }
            Export::Package(plan, target) => {
                kattis::refuse_what_cannot_be_expressed(plan, target, out)?;
                let host = self.start_host(&[plan], observer, cancel)?;
                let plan = settle(plan, &host, observer)?;
                self.write_package(&plan, target, &host, observer)?
            }
        };
        if files::is_named_like_a_zip(out) {
            let prefix = match request.export {
                Export::Package(_, Target::Domjudge) => String::new(),
                _ => format!("{}/", files::stem_of(out)),
            };
            files::replace(out, |file| tree.write_zip(&prefix, file))?;
        } else {
            tree.save_in(out)?;
            if let Export::Package(plan, _) = request.export {
                warn_if_inside(plan, out, observer);
            }
        }
        Ok(Exported {
            files: tree.file_names(),
            report,
        })
    }
}

/// What an earlier export has left, such as a test that is now hidden, must not go out again.
fn refuse_to_overwrite(out: &Path) -> Result<()> {
    let is_free = match fs::read_dir(out) {
        Ok(mut entries) => entries.next().is_none(),
        Err(_) => !out.exists(),
    };
    if is_free {
        return Ok(());
    }
    Err(Error::in_file(out, "already exists").with_help("remove it, or give --out another name"))
}

fn warn_if_inside(plan: &Plan, out: &Path, observer: &dyn Observer) {
    if let (Ok(root), Ok(real_out)) = (plan.package.root.canonicalize(), out.canonicalize())
        && real_out.starts_with(root)
    {
        observer.warning(&format!(
            "{} lies inside the problem, where its files look like more tests; move it elsewhere",
            out.display()
        ));
    }
}
