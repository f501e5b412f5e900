//! `lexicon`.
