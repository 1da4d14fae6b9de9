//! An online-judge style grader.

pub mod builtin;
