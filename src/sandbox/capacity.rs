//! How many runs this host or container has room for.

use std::fs;
use std::path::Path;

/// One job per CPU of the quota, but no more than fit in memory at `memory_per_job` each.
pub fn default_jobs(memory_per_job: u64) -> usize {
    // The standard library takes the affinity mask and the cgroup CPU quota into account.
    let cpus = std::thread::available_parallelism().map_or(1, usize::from);
    let Some(quota) = memory_quota(Path::new("/")) else {
        return cpus;
    };
    let fitting = quota / memory_per_job.max(1);
    fitting.clamp(1, cpus as u64) as usize
}

/// The tightest of the machine's memory and the limits of this cgroup and those above it.
fn memory_quota(root: &Path) -> Option<u64> {
    let mut limits = Vec::new();
    if let Some(memory) = machine_memory(root) {
        limits.push(memory);
    }
    let memberships = fs::read_to_string(root.join("proc/self/cgroup")).unwrap_or_default();
    for membership in memberships.lines() {
        limits.extend(cgroup_limits(root, membership));
    }
    limits.into_iter().min()
}

fn machine_memory(root: &Path) -> Option<u64> {
    // The file starts like `MemTotal:  1000 kB`.
    let text = fs::read_to_string(root.join("proc/meminfo")).ok()?;
    let kibibytes: u64 = text.split_whitespace().nth(1)?.parse().ok()?;
    Some(kibibytes * 1024)
}

/// The memory limits of the cgroup in a line of `/proc/self/cgroup`, and of those above it.
fn cgroup_limits(root: &Path, membership: &str) -> Vec<u64> {
    let fields: Vec<&str> = membership.splitn(3, ':').collect();
    let [_hierarchy, controllers, group] = fields[..] else {
        return Vec::new();
    };
    let (mount, file) = match controllers {
        // Version 2 names no controllers.
        "" => ("sys/fs/cgroup", "memory.max"),
        "memory" => ("sys/fs/cgroup/memory", "memory.limit_in_bytes"),
        _ => return Vec::new(),
    };
    let mut limits = Vec::new();
    for group in Path::new(group.trim_start_matches('/')).ancestors() {
        let path = root.join(mount).join(group).join(file);
        if let Ok(text) = fs::read_to_string(path)
            && let Ok(limit) = text.trim().parse()
        {
            limits.push(limit);
        }
    }
    limits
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
