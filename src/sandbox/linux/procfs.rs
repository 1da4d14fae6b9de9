//! Reads single files of `/proc`. A process may end at any moment, so a missing file is no error.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::time::Duration;

use crate::support::quantities::KIB;

/// The fields of a `stat` file, with the numbers that `man 5 proc` gives them.
#[derive(Clone, Copy)]
enum StatField {
    State = 3,
    UserTicks = 14,
    SystemTicks = 15,
    ChildrenUserTicks = 16,
    ChildrenSystemTicks = 17,
    Threads = 20,
    StartTime = 22,
    VirtualSize = 23,
    ResidentPages = 24,
    StackStart = 28,
}

/// Where the resident pages stand in a `statm` file, counted from 0.
const STATM_RESIDENT_PAGES: usize = 1;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TaskState {
    /// Running, or waiting for a CPU.
    Runnable,
    Asleep,
    /// Ended, and not yet reaped.
    Zombie,
    Other,
}

/// What the `stat` file of a process or thread says.
pub struct Stat {
    pub state: TaskState,
    pub cpu: Duration,
    /// The time of the children that it has waited for.
    pub cpu_of_children: Duration,
    pub threads: u64,
    pub start_time: u64,
    pub virtual_size: u64,
    pub resident_pages: u64,
    pub stack_start: u64,
}

impl Stat {
    pub fn of_process(process: u32) -> Option<Self> {
        Self::parse(&read(&format!("/proc/{process}/stat")))
    }

    fn parse(text: &str) -> Option<Self> {
        let fields: Vec<&str> = fields_from_state(text)?.collect();
        let number = |field: StatField| -> u64 {
            let text = fields.get(field as usize - StatField::State as usize);
            text.and_then(|text| text.parse().ok()).unwrap_or(0)
        };
        let tick = Duration::from_secs(1) / rustix::param::clock_ticks_per_second() as u32;
        let ticks = number(StatField::UserTicks) + number(StatField::SystemTicks);
        let ticks_of_children =
            number(StatField::ChildrenUserTicks) + number(StatField::ChildrenSystemTicks);
        Some(Self {
            state: TaskState::parse(fields.first()?),
            cpu: tick * ticks as u32,
            cpu_of_children: tick * ticks_of_children as u32,
            threads: number(StatField::Threads),
            start_time: number(StatField::StartTime),
            virtual_size: number(StatField::VirtualSize),
            resident_pages: number(StatField::ResidentPages),
            stack_start: number(StatField::StackStart),
        })
    }
}

impl TaskState {
    pub fn of_thread(process: u32, thread: u32) -> Option<Self> {
        let stat = read(&format!("/proc/{process}/task/{thread}/stat"));
        let letter = fields_from_state(&stat)?.next()?;
        Some(Self::parse(letter))
    }

    fn parse(letter: &str) -> Self {
        match letter {
            "R" => Self::Runnable,
            "S" => Self::Asleep,
            "Z" => Self::Zombie,
            _ => Self::Other,
        }
    }
}

/// The program's name stands in brackets before the state, and may hold anything.
fn fields_from_state(stat: &str) -> Option<impl Iterator<Item = &str>> {
    let (_, rest) = stat.rsplit_once(')')?;
    Some(rest.split_whitespace())
}

/// The entries of a folder whose names are numbers, such as threads or descriptors.
pub fn numbered_entries(folder: &str) -> Vec<u32> {
    let Ok(entries) = fs::read_dir(folder) else {
        return Vec::new();
    };
    let names = entries.flatten().map(|entry| entry.file_name());
    names
        .filter_map(|name| name.to_str()?.parse().ok())
        .collect()
}

pub fn children(process: u32, thread: u32) -> Vec<u32> {
    let list = read(&format!("/proc/{process}/task/{thread}/children"));
    let ids = list.split_whitespace();
    ids.filter_map(|id| id.parse().ok()).collect()
}

pub fn process_of_thread(thread: u32) -> u32 {
    number_after(&format!("/proc/{thread}/status"), "Tgid:").map_or(thread, |id| id as u32)
}

pub fn resident_pages(thread: u32) -> u64 {
    let figures = read(&format!("/proc/{thread}/statm"));
    let pages = figures.split(' ').nth(STATM_RESIDENT_PAGES);
    pages.and_then(|pages| pages.parse().ok()).unwrap_or(0)
}

/// Resident bytes, with each shared page divided among those who share it. Slow to read.
pub fn proportional_memory(process: u32) -> Option<u64> {
    bytes_after(&format!("/proc/{process}/smaps_rollup"), "Pss:")
}

/// The same, less the pages of shared memory.
pub fn proportional_private_memory(process: u32) -> Option<u64> {
    // One reading gives both, so that they agree.
    let figures = read(&format!("/proc/{process}/smaps_rollup"));
    let shared = number_in(&figures, "Pss_Shmem:")?;
    Some(number_in(&figures, "Pss:")?.saturating_sub(shared) * KIB)
}

pub fn shared_memory_of_host() -> u64 {
    bytes_after("/proc/meminfo", "Shmem:").unwrap_or(0)
}

/// How many processes and threads this user has, in all that this `/proc` shows.
pub fn tasks_of_user() -> u64 {
    // A folder has two links of its own, and here one more for each thread.
    const OWN_LINKS: u64 = 2;
    let user = rustix::process::getuid().as_raw();
    let mut tasks = 0;
    for process in numbered_entries("/proc") {
        if let Ok(threads) = fs::metadata(format!("/proc/{process}/task"))
            && threads.uid() == user
        {
            tasks += threads.nlink().saturating_sub(OWN_LINKS);
        }
    }
    tasks
}

/// How many processes and threads all users have. Quick to read.
pub fn tasks_of_host() -> Option<u64> {
    // The file reads like `0.20 0.18 0.12 1/80 11206`.
    let text = read("/proc/loadavg");
    let (_, rest) = text.split_once('/')?;
    rest.split(' ').next()?.parse().ok()
}

/// Only what is resident counts, since Ruby stretches its stack to the limit as it starts.
pub fn stack_size(process: u32) -> u64 {
    let mappings = read(&format!("/proc/{process}/smaps"));
    let mut from_the_stack_on = mappings
        .lines()
        .skip_while(|line| !line.ends_with("[stack]"));
    let resident = from_the_stack_on.find_map(|line| line.strip_prefix("Rss:"));
    let kib = resident.and_then(|rest| rest.split_whitespace().next()?.parse::<u64>().ok());
    kib.unwrap_or(0) * KIB
}

pub fn own_peak_memory() -> u64 {
    bytes_after("/proc/self/status", "VmHWM:").unwrap_or(0)
}

/// How many processes the kernel has killed for want of memory since it started.
pub fn out_of_memory_kills() -> u64 {
    number_after("/proc/vmstat", "oom_kill ").unwrap_or(0)
}

pub fn sleeps_on_timer(thread: u32) -> bool {
    read(&format!("/proc/{thread}/wchan")).contains("nanosleep")
}

/// The inode and size of each file that a process has open and that has no name.
pub fn nameless_files(process: u32) -> Vec<(u64, u64)> {
    let Ok(descriptors) = fs::read_dir(format!("/proc/{process}/fd")) else {
        return Vec::new();
    };
    let mut files = Vec::new();
    for descriptor in descriptors.flatten() {
        if let Ok(file) = fs::metadata(descriptor.path())
            && file.is_file()
            && file.nlink() == 0
        {
            files.push((file.ino(), file.len()));
        }
    }
    files
}

/// The kernel gives sizes in kibibytes.
fn bytes_after(path: &str, label: &str) -> Option<u64> {
    Some(number_after(path, label)? * KIB)
}

/// The number on the line of a file that starts with `label`.
fn number_after(path: &str, label: &str) -> Option<u64> {
    number_in(&read(path), label)
}

fn number_in(text: &str, label: &str) -> Option<u64> {
    let rest = text.lines().find_map(|line| line.strip_prefix(label))?;
    rest.split_whitespace().next()?.parse().ok()
}

fn read(path: &str) -> String {
    // A program chooses its own name, which need not be UTF-8.
    String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fields_are_counted_from_the_end_of_any_name() {
        let numbers: Vec<String> = (4..=52).map(|field| field.to_string()).collect();
        let stat = Stat::parse(&format!("1 (a) R (b) S {}", numbers.join(" "))).unwrap();
        assert!(stat.state == TaskState::Asleep);
        assert_eq!(stat.cpu / (14 + 15), stat.cpu_of_children / (16 + 17));
        assert_eq!(stat.threads, 20);
        assert_eq!(stat.resident_pages, 24);
        assert!(Stat::parse("").is_none());
    }
}
