//! `dissect`.
