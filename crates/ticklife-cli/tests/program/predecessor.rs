//! `predecessor`.
