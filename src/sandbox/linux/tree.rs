//! Reads the state of a runner's descendants from `/proc`.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::time::Duration;

pub struct Process {
    pub id: u32,
    /// Tells it from a later process with the same id.
    pub start: u64,
    /// Its own time, and that of the children it has waited for.
    pub cpu: Duration,
    pub cpu_of_children: Duration,
    /// Zero for a child of `vfork`, which still uses its parent's memory.
    pub resident: u64,
    pub threads: Vec<Thread>,
}

pub struct Thread {
    id: u32,
    /// `R` when running or waiting for a CPU, `S` when asleep.
    pub state: char,
}

/// Whether `/proc` is mounted, lists children, and numbers processes as this one does.
pub fn is_visible() -> bool {
    let id = std::process::id();
    fs::read_link("/proc/self").is_ok_and(|link| link.as_os_str() == id.to_string().as_str())
        && fs::exists(format!("/proc/{id}/task/{id}/children")).unwrap_or(false)
}

fn read(path: String) -> String {
    // A program chooses its own name, which need not be UTF-8.
    String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned()
}

fn children(process: u32, thread: u32) -> Vec<u32> {
    read(format!("/proc/{process}/task/{thread}/children"))
        .split_whitespace()
        .filter_map(|id| id.parse().ok())
        .collect()
}

/// The fields of a `stat` file from the state on; the name before it may hold anything.
fn fields(stat: &str) -> Vec<&str> {
    stat.rsplit_once(')')
        .map_or(Vec::new(), |(_, rest)| rest.split_whitespace().collect())
}

pub fn descendants(runner: u32) -> Vec<Process> {
    let tick = Duration::from_secs(1) / rustix::param::clock_ticks_per_second() as u32;
    let mut found = Vec::new();
    let mut pending: Vec<_> = children(runner, runner)
        .into_iter()
        .map(|id| (id, [0; 3]))
        .collect();
    while let Some((id, parent_layout)) = pending.pop() {
        let stat = read(format!("/proc/{id}/stat"));
        let stat = fields(&stat);
        let field = |number: usize| {
            stat.get(number - 3)
                .and_then(|text| text.parse::<u64>().ok())
                .unwrap_or(0)
        };
        let Some(state) = stat.first().and_then(|state| state.chars().next()) else {
            continue;
        };
        let threads = if field(20) > 1 {
            threads_of(id)
        } else {
            vec![Thread { id, state }]
        };
        // A main thread that has ended shows no memory, though the others still use it.
        let pages = match threads
            .iter()
            .find(|thread| state == 'Z' && thread.state != 'Z')
        {
            Some(alive) => resident_pages(alive.id),
            None => field(24),
        };
        let layout = [field(23), pages, field(28)];
        pending.extend(
            threads
                .iter()
                .flat_map(|thread| children(id, thread.id))
                .map(|child| (child, layout)),
        );
        found.push(Process {
            id,
            start: field(22),
            cpu: tick * (field(14) + field(15)) as u32,
            cpu_of_children: tick * (field(16) + field(17)) as u32,
            resident: if layout == parent_layout {
                0
            } else {
                pages * rustix::param::page_size() as u64
            },
            threads,
        });
    }
    found
}

fn threads_of(process: u32) -> Vec<Thread> {
    let entries = fs::read_dir(format!("/proc/{process}/task"))
        .into_iter()
        .flatten()
        .flatten();
    let thread = |id| {
        Some(Thread {
            id,
            state: fields(&read(format!("/proc/{process}/task/{id}/stat")))
                .first()?
                .chars()
                .next()?,
        })
    };
    entries
        .filter_map(|entry| thread(entry.file_name().to_str()?.parse().ok()?))
        .collect()
}

fn resident_pages(thread: u32) -> u64 {
    let figures = read(format!("/proc/{thread}/statm"));
    figures
        .split(' ')
        .nth(1)
        .and_then(|pages| pages.parse().ok())
        .unwrap_or(0)
}

/// The resident memory of these processes together, with each shared page counted once.
pub fn memory_of_all(processes: &[Process]) -> u64 {
    let shares: Vec<u64> = processes.iter().map(Process::fair_share).collect();
    // A process that ends while the shares are read leaves its part to the others, where it may
    // be counted again. So each is charged no more than it holds once all have been read.
    processes
        .iter()
        .zip(shares)
        .map(|(process, share)| share.min(process.resident_now()))
        .sum()
}

impl Process {
    fn bytes(&self, file: &str, label: &str) -> Option<u64> {
        number_after(&read(format!("/proc/{}/{file}", self.id)), label).map(|kib| kib * 1024)
    }

    /// Resident memory, with each shared page divided among those who share it. Slow to read.
    /// A process that hides this figure is charged for all of its pages.
    fn fair_share(&self) -> u64 {
        self.bytes("smaps_rollup", "Pss:")
            .unwrap_or(self.resident)
            .min(self.resident)
    }

    /// Zero once the process has begun to exit. No process can hide this figure.
    fn resident_now(&self) -> u64 {
        let mut pages = resident_pages(self.id);
        if pages == 0 {
            // A main thread that has ended shows no memory, though the others still use it.
            pages = threads_of(self.id)
                .iter()
                .map(|thread| resident_pages(thread.id))
                .max()
                .unwrap_or(0);
        }
        pages * rustix::param::page_size() as u64
    }

    pub fn stack(&self) -> u64 {
        self.bytes("status", "VmStk:").unwrap_or(0)
    }

    /// The inode and size of each file that is open but has no name, beyond the standard streams.
    pub fn nameless_files(&self) -> impl Iterator<Item = (u64, u64)> {
        let entries = fs::read_dir(format!("/proc/{}/fd", self.id))
            .into_iter()
            .flatten()
            .flatten();
        let files = entries.filter_map(|entry| fs::metadata(entry.path()).ok());
        files
            .filter(|file| file.is_file() && file.nlink() == 0)
            .map(|file| (file.ino(), file.len()))
    }
}

fn number_after(text: &str, label: &str) -> Option<u64> {
    text.lines()
        .find_map(|line| line.strip_prefix(label))?
        .split_whitespace()
        .next()?
        .parse()
        .ok()
}

pub fn own_peak() -> u64 {
    number_after(&read("/proc/self/status".into()), "VmHWM:").unwrap_or(0) * 1024
}

/// How many processes the kernel has killed for want of memory since it started.
pub fn out_of_memory_kills() -> u64 {
    number_after(&read("/proc/vmstat".into()), "oom_kill ").unwrap_or(0)
}

/// Whether the runner has descendants, and all are asleep on something other than a timer.
pub fn is_blocked(runner: u32) -> Option<bool> {
    let blocked = |thread: &Thread| {
        thread.state == 'S' && !read(format!("/proc/{}/wchan", thread.id)).contains("nanosleep")
    };
    is_visible().then(|| {
        let processes = descendants(runner);
        // A runtime's helper threads sleep on timers all the time, so only the first is asked why.
        !processes.is_empty()
            && processes.iter().all(|process| {
                process.threads.first().is_some_and(blocked)
                    && process.threads.iter().all(|thread| thread.state == 'S')
            })
    })
}
