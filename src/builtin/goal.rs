//! Tables of goals, which keep each goal's name beside its condition.

/// A name, and whether an input reaches it. `Summary` holds what is worked out once for all goals.
pub type Goal<Summary> = (&'static str, fn(&Summary) -> bool);

pub const fn names<Summary, const N: usize>(goals: &[Goal<Summary>; N]) -> [&'static str; N] {
    let mut names = [""; N];
    let mut index = 0;
    while index < N {
        names[index] = goals[index].0;
        index += 1;
    }
    names
}

pub fn reached<Summary>(goals: &[Goal<Summary>], summary: &Summary) -> Vec<&'static str> {
    let mut names = Vec::new();
    for &(name, is_reached) in goals {
        if is_reached(summary) {
            names.push(name);
        }
    }
    names
}
