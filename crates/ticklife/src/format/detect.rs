//! Telling the format of cleaned text.

use super::reader::Reader;
use super::{Error, apgcode, life, macrocell, matrix, rle, text};

pub fn read(reader: &mut Reader) -> Result<(), Error> {
    let all = reader.text;
    if all.trim().is_empty() {
        return Err(Error::new("the input is empty"));
    }
    for line in text::lines(all).map(str::trim) {
        let start = text::from(all, line);
        if line.starts_with("[M2]") {
            return macrocell::read(reader, start);
        } else if line.starts_with("#Life") {
            return life::read(reader, start);
        } else if rle::Header::parse(line).is_some() || rle::is_body(line) {
            return rle::read(reader, start);
        } else if apgcode::is_meant(line) {
            return apgcode::read(reader, line);
        }
    }
    matrix::read(reader)
}
