//! Reading and writing pattern files.
