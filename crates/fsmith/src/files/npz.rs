//! NumPy's `.npz`: a zip archive of `.npy` arrays.

use std::io::Read;

use base::limits::FILE_BYTES;
use base::{Fault, FileError};
use rawzip::{CompressionMethod, ZipArchive};

const MAGIC: &[u8] = b"\x93NUMPY";

/// What one element is. Each has a size in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    Float,
    Signed,
    Unsigned,
    Bool,
    /// UTF-32, padded with zeros.
    Text,
    /// Bytes, padded with zeros.
    Bytes,
}

#[derive(Clone, Debug)]
pub struct Array {
    pub shape: Vec<usize>,
    pub element: Element,
    size: usize,
    is_big_endian: bool,
    is_column_major: bool,
    data: Vec<u8>,
}

/// The arrays of an archive that are among `wanted`, by their place there, and the names of the others.
pub fn read<const N: usize>(
    name: &str,
    bytes: &[u8],
    wanted: [&str; N],
) -> Result<([Option<Array>; N], Vec<String>), FileError> {
    let damaged = |cause: &dyn std::fmt::Display| {
        let cause = format!("this is not a whole .npz file ({cause})");
        FileError::new(Fault::Malformed, name, cause, "write it with numpy.savez or numpy.savez_compressed")
    };
    let archive = ZipArchive::from_slice(bytes).map_err(|error| damaged(&error))?;
    let (mut arrays, mut others, mut unpacked) = ([const { None }; N], Vec::new(), 0);
    for record in archive.entries() {
        let record = record.map_err(|error| damaged(&error))?;
        let path = String::from_utf8_lossy(record.file_path().as_ref()).into_owned();
        let key = path.strip_suffix(".npy").unwrap_or(&path);
        let Some(place) = wanted.iter().position(|&wanted| wanted == key) else {
            others.push(key.to_owned());
            continue;
        };
        let entry = archive.get_entry(record.wayfinder()).map_err(|error| damaged(&error))?;
        let stream: Box<dyn Read> = match record.compression_method() {
            CompressionMethod::STORE => Box::new(entry.data()),
            CompressionMethod::DEFLATE => Box::new(flate2::bufread::DeflateDecoder::new(entry.data())),
            other => return Err(damaged(&format_args!("it is packed by {other}"))),
        };
        let (mut content, room) = (Vec::new(), (FILE_BYTES.most() - unpacked + 1) as u64);
        unpacked += entry.verifying_reader(stream).take(room).read_to_end(&mut content).map_err(|it| damaged(&it))?;
        FILE_BYTES.check(unpacked).map_err(|error| error.in_file(name))?;
        let refusal = |cause| {
            let remedy = "save a rectangular array of numbers or text, with short strings padded";
            FileError::new(Fault::Malformed, name, format_args!("the array `{key}` {cause}"), remedy)
        };
        arrays[place] = Some(Array::parse(content).map_err(refusal)?);
    }
    Ok((arrays, others))
}

/// What follows `key` in a header such as `{'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }`.
fn field<'a>(header: &'a str, key: &str) -> Option<&'a str> {
    Some(header.split_once(&format!("'{key}'"))?.1.trim_start().strip_prefix(':')?.trim_start())
}

impl Array {
    fn parse(mut content: Vec<u8>) -> Result<Self, &'static str> {
        let (header, start) = Self::header(&content).ok_or("has no header")?;
        let kind = field(header, "descr").and_then(|rest| rest.strip_prefix('\'')?.split('\'').next());
        let (is_big_endian, element, size) = kind.and_then(Self::kind).ok_or("holds objects, records or dates")?;
        let lengths = field(header, "shape").and_then(|rest| rest.strip_prefix('(')?.split(')').next());
        let lengths = lengths.ok_or("has no shape")?.split(',').map(str::trim).filter(|length| !length.is_empty());
        let shape: Vec<usize> = lengths.map(str::parse).collect::<Result<_, _>>().map_err(|_| "has no shape")?;
        let is_column_major = field(header, "fortran_order").is_some_and(|rest| rest.starts_with("True"));
        // An empty array could claim any number of rows.
        if shape.contains(&0) {
            return Err("is empty");
        }
        if shape.iter().try_fold(size, |bytes, &length| bytes.checked_mul(length)) != Some(content.len() - start) {
            return Err("is not of the size that its shape says");
        }
        content.drain(..start);
        Ok(Self { shape, element, size, is_big_endian, is_column_major, data: content })
    }

    /// The header, and where the data starts.
    fn header(content: &[u8]) -> Option<(&str, usize)> {
        let (&[major, _], rest) = content.strip_prefix(MAGIC)?.split_first_chunk()?;
        let (length, rest) = rest.split_at_checked(if major == 1 { 2 } else { 4 })?;
        let (header, data) = rest.split_at_checked(whole(length, false) as usize)?;
        Some((str::from_utf8(header).ok()?, content.len() - data.len()))
    }

    fn kind(descr: &str) -> Option<(bool, Element, usize)> {
        let (&[order, letter], count) = (descr.as_bytes().first_chunk()?, descr.get(2..)?.parse::<usize>().ok()?);
        let (element, size) = match (letter, count) {
            (b'f', 2 | 4 | 8) => (Element::Float, count),
            (b'i', 1 | 2 | 4 | 8) => (Element::Signed, count),
            (b'u', 1 | 2 | 4 | 8) => (Element::Unsigned, count),
            (b'b', 1) => (Element::Bool, count),
            (b'U', 1..) => (Element::Text, count.checked_mul(4)?),
            (b'S', 1..) => (Element::Bytes, count),
            _ => return None,
        };
        Some((order == b'>', element, size))
    }

    pub fn is_text(&self) -> bool {
        matches!(self.element, Element::Text | Element::Bytes)
    }

    fn bytes(&self, index: &[usize]) -> &[u8] {
        let step = |place: usize, (at, length): (&usize, &usize)| place * length + at;
        let axes = index.iter().zip(&self.shape);
        let place = if self.is_column_major { axes.rev().fold(0, step) } else { axes.fold(0, step) };
        &self.data[place * self.size..][..self.size]
    }

    /// The element at `index`, which has a position within each axis. Text is not a number.
    pub fn number(&self, index: &[usize]) -> f64 {
        let bits = whole(self.bytes(index), self.is_big_endian);
        match (self.element, self.size) {
            (Element::Text | Element::Bytes, _) => f64::NAN,
            (Element::Float, 2) => half(bits),
            (Element::Float, 4) => f32::from_bits(bits as u32).into(),
            (Element::Float, _) => f64::from_bits(bits),
            (Element::Signed, size) => (((bits << (64 - 8 * size)) as i64) >> (64 - 8 * size)) as f64,
            (Element::Unsigned | Element::Bool, _) => bits as f64,
        }
    }

    /// The element at `index` as a name.
    pub fn text(&self, index: &[usize]) -> String {
        let letter = |unit: &[u8]| char::from_u32(whole(unit, self.is_big_endian) as u32);
        let padded = match self.element {
            Element::Text => self.bytes(index).chunks(4).map(|unit| letter(unit).unwrap_or('\u{fffd}')).collect(),
            Element::Bytes => String::from_utf8_lossy(self.bytes(index)).into_owned(),
            _ => (self.number(index) + 0.0).to_string(),
        };
        padded.trim_end_matches('\0').to_owned()
    }
}

fn whole(bytes: &[u8], is_big_endian: bool) -> u64 {
    let step = |sum: u64, &byte: &u8| sum << 8 | u64::from(byte);
    if is_big_endian { bytes.iter().fold(0, step) } else { bytes.iter().rev().fold(0, step) }
}

/// IEEE 754's binary16.
fn half(bits: u64) -> f64 {
    let (exponent, fraction) = ((bits >> 10 & 31) as i32, (bits & 1023) as f64 / 1024.0);
    let size = match exponent {
        0 => fraction * 2_f64.powi(-14),
        31 if fraction == 0.0 => f64::INFINITY,
        31 => f64::NAN,
        _ => (1.0 + fraction) * 2_f64.powi(exponent - 15),
    };
    if bits >> 15 == 1 { -size } else { size }
}
