//! `identify`.
