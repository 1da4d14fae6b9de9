//! How many runs this host or container has room for.

use std::fs;
use std::path::Path;

/// One job per CPU of the quota, but no more than fit in memory at `memory_per_job` each.
pub fn default_jobs(memory_per_job: u64) -> usize {
    // The standard library takes the affinity mask and the cgroup CPU quota into account.
    let cpus = std::thread::available_parallelism().map_or(1, usize::from);
    let fitting =
        memory_quota(Path::new("/")).map_or(u64::MAX, |quota| quota / memory_per_job.max(1));
    (cpus as u64).min(fitting).max(1) as usize
}

/// The tightest of the machine's memory and the limits of this cgroup and those above it.
fn memory_quota(root: &Path) -> Option<u64> {
    let read = |path: &Path| fs::read_to_string(path).unwrap_or_default();
    let memory_info = read(&root.join("proc/meminfo"));
    let machine = memory_info
        .split_whitespace()
        .nth(1)
        .and_then(|kib| kib.parse::<u64>().ok());
    let mut limits: Vec<u64> = machine.map(|kib| kib * 1024).into_iter().collect();
    for line in read(&root.join("proc/self/cgroup")).lines() {
        let (mount, file, group) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
            [_, "", group] => ("sys/fs/cgroup", "memory.max", group),
            [_, "memory", group] => ("sys/fs/cgroup/memory", "memory.limit_in_bytes", group),
            _ => continue,
        };
        let groups = Path::new(group.trim_start_matches('/')).ancestors();
        limits.extend(groups.filter_map(|group| {
            read(&root.join(mount).join(group).join(file))
                .trim()
                .parse::<u64>()
                .ok()
        }));
    }
    limits.into_iter().min()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::files::write;

    #[test]
    fn the_tightest_limit_wins_in_either_cgroup_version() {
        let root = tempfile::tempdir().unwrap();
        let put = |path: &str, text: &str| write(&root.path().join(path), text).unwrap();
        put("proc/meminfo", "MemTotal:  1000 kB\n");
        assert_eq!(memory_quota(root.path()), Some(1_024_000));
        put("proc/self/cgroup", "4:memory:/docker/x\n0::/a/b\n");
        put("sys/fs/cgroup/a/b/memory.max", "max\n");
        put("sys/fs/cgroup/a/memory.max", "5000\n");
        assert_eq!(memory_quota(root.path()), Some(5000));
        put("sys/fs/cgroup/memory/memory.limit_in_bytes", "300\n");
        assert_eq!(memory_quota(root.path()), Some(300));
    }
}
