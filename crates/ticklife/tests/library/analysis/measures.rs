//! `measures`.
