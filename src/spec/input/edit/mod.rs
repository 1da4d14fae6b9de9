//! Takes an input apart into the draws that make it, and puts edited draws together again.
//!
//! A replay goes through the same walk as any input, so what comes of it is valid.

mod mutate;
mod removal;
mod replay;
mod shrink;
mod trace;

pub use self::mutate::mutate;
pub use self::shrink::shrink;

/// The input, taken apart and put together again.
#[cfg(test)]
pub fn replayed(spec: &super::syntax::Spec, input: &[u8]) -> Option<Vec<u8>> {
    let trace = trace::Trace::of(spec, input).ok()?;
    replay::replay(spec, &trace, trace.unedited())
}
