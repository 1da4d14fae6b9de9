//! What `doctor` shows.

use crate::report::terminal::{bold, dim, hanging, name, tick};
use crate::workflow::doctor::{DoctorReport, Health, ProtectionHealth, ToolchainHealth};

/// Where a toolchain's detail starts.
const DETAIL_COLUMN: usize = 28;

pub fn page(report: &DoctorReport) -> String {
    let mut page = format!("{}\n", bold("Toolchains"));
    for toolchain in &report.toolchains {
        page += &toolchain_row(toolchain);
    }
    page += &format!("\n{}\n", bold("Protections"));
    for protection in &report.protections {
        page += &protection_row(protection, report);
    }
    let cache = name(&report.cache.to_string_lossy());
    page + &format!("\nJobs by default: {}. Cache: {cache}\n", report.jobs)
}

fn toolchain_row(toolchain: &ToolchainHealth) -> String {
    let mark = match toolchain.state {
        Health::Works => tick(true),
        Health::Absent => dim("-"),
        Health::Broken => tick(false),
    };
    let detail = hanging(&toolchain.detail, DETAIL_COLUMN);
    format!(
        "  {mark} {:12}{:12}{detail}\n",
        name(&toolchain.id),
        name(&toolchain.name)
    )
}

fn protection_row(health: &ProtectionHealth, report: &DoctorReport) -> String {
    let protection = health.name;
    let detail = if health.in_force {
        protection.meaning().to_owned()
    } else if report.sandbox_is_off {
        "not in force: the sandbox is off; use --sandbox auto".to_owned()
    } else {
        format!("not in force: {}", protection.remedy())
    };
    format!("  {} {protection:14}{detail}\n", tick(health.in_force))
}
