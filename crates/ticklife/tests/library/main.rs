//! The library, through its public interface. These tests are one program, since each program takes long to link.

mod analysis;
mod batch;
mod check;
mod classroom;
mod editing;
mod examples;
mod formats;
mod imports;
mod other_programs;
mod pattern_algebra;
mod rule_files;
mod rules;
mod timeline;
