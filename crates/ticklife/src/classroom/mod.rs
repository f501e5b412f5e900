//! The two classroom simulators.
