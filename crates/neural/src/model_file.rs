//! The one file format for models: a plain safetensors file whose header carries versioned JSON.
//!
//! The header's `__metadata__` has the single key `fsmith`. Its value is JSON with `format`, `version`, `sha256` and
//! the model's own keys. Any safetensors library can open the file. Burn's records are not used, since they do not last
//! across its versions.
//!
//! `sha256` covers the rest of that JSON, and each array's name, type, shape and bytes. In the files of the first
//! release it covers only the arrays' names and bytes. A reader accepts either sum whatever the header says, and a sum
//! of the first kind is never one of the second, so no change to a header can weaken the check.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::fmt::Display;

use base::stored::Format;
use base::{Fault, FileError, Fingerprint, Text};
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensorError, SafeTensors};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

const KEY: &str = "fsmith";
const LENGTH_BYTES: usize = 8;
const REMEDY: &str = "the file may be cut off or damaged, so restore it or make it again";

const _: () = assert!(cfg!(target_endian = "little"), "safetensors arrays are copied as they lie in memory");

mod sealed {
    pub trait Stored: bytemuck::Pod {
        const DTYPE: safetensors::Dtype;
    }
}

/// A type of number that an array may hold: `u8`, `i8`, `u16`, `i16`, `u32`, `i32`, `u64`, `f32` or `f64`.
pub trait Element: sealed::Stored {}

macro_rules! elements {
    ($($number:ty => $dtype:ident),*) => {$(
        impl sealed::Stored for $number {
            const DTYPE: Dtype = Dtype::$dtype;
        }
        impl Element for $number {}
    )*};
}
elements!(u8 => U8, i8 => I8, u16 => U16, i16 => I16, u32 => U32, i32 => I32, u64 => U64, f32 => F32, f64 => F64);

#[derive(Serialize)]
struct Described<'a, T> {
    sha256: String,
    #[serde(flatten)]
    metadata: &'a T,
}

#[derive(Deserialize)]
struct Digest {
    sha256: String,
}

/// The checksum of a file whose JSON, with an empty `sha256`, is `json`.
fn digest(json: &str, arrays: &BTreeMap<&str, TensorView>) -> String {
    let mut fingerprint = Fingerprint::default();
    // The count of parts is odd here and even in `digest_of_arrays`, which keeps the two apart.
    fingerprint.add(json);
    for (name, view) in arrays {
        let shape: Vec<u8> = view.shape().iter().flat_map(|&side| (side as u64).to_le_bytes()).collect();
        fingerprint.add(name).add(view.dtype().to_string()).add(shape).add(view.data());
    }
    fingerprint.hex()
}

/// The checksum that the first release wrote.
fn digest_of_arrays(arrays: &BTreeMap<&str, TensorView>) -> String {
    let mut fingerprint = Fingerprint::default();
    for (name, view) in arrays {
        fingerprint.add(name).add(view.data());
    }
    fingerprint.hex()
}

fn header_json(name: &str, bytes: &[u8]) -> Result<Text, SafeTensorError> {
    let (_, header) = SafeTensors::read_metadata(bytes)?;
    Ok(Text::new(name, header.metadata().as_ref().and_then(|keys| keys.get(KEY)).map_or("{}", String::as_str)))
}

/// Named arrays on their way into a model file.
#[derive(Clone, Debug, Default)]
pub struct Weights {
    arrays: BTreeMap<String, (Dtype, Vec<usize>, Vec<u8>)>,
}

impl Weights {
    /// Adds an array in row-major order, replacing any of the same name.
    ///
    /// # Panics
    /// If `shape` does not multiply out to the number of `values`.
    pub fn insert<T: Element>(&mut self, name: &str, shape: &[usize], values: &[T]) {
        assert_eq!(shape.iter().product::<usize>(), values.len(), "the shape of {name} does not fit its values");
        self.arrays.insert(name.to_owned(), (T::DTYPE, shape.to_vec(), bytemuck::cast_slice(values).to_vec()));
    }

    /// The whole file. `metadata` must serialise as a map. Equal contents give equal bytes.
    pub fn encode<T: Serialize>(&self, format: Format, metadata: &T) -> Vec<u8> {
        let json = |sha256: String| {
            serde_json::to_string(&format.wrap(&Described { sha256, metadata }))
                .expect("stored types are maps with string keys")
        };
        let views = self.arrays.iter().map(|(name, (dtype, shape, bytes))| {
            (name.as_str(), TensorView::new(*dtype, shape.clone(), bytes).expect("`insert` checked the shape"))
        });
        let views = views.collect();
        let json = json(digest(&json(String::new()), &views));
        safetensors::serialize(views, Some(HashMap::from([(KEY.to_owned(), json)])))
            .expect("fsmith's limits keep the header far below the size that safetensors refuses")
    }
}

/// The arrays of a model file whose format, version and digest have been checked.
#[derive(Debug)]
pub struct ModelFile<'a> {
    name: String,
    arrays: SafeTensors<'a>,
}

impl<'a> ModelFile<'a> {
    /// Whether `bytes` begin as a model file does. A cut-off one counts, so that its reader can say what is wrong.
    pub fn recognises(bytes: &[u8]) -> bool {
        // No text in any encoding has four zero bytes in a row, and no header is 4 GiB long.
        bytes.get(4..=LENGTH_BYTES) == Some(b"\0\0\0\0{")
    }

    /// Whether the header of `bytes` says that they have this format.
    #[doc(hidden)]
    pub fn claims(format: Format, bytes: &[u8]) -> bool {
        header_json("", bytes).is_ok_and(|json| format.is_claimed_by(&json))
    }

    /// Reads the metadata and finds the arrays. Errors cite the file as `name`.
    /// `T` must let the keys `format`, `version` and `sha256` pass.
    pub fn decode<T: DeserializeOwned>(
        format: Format,
        name: impl Display,
        bytes: &'a [u8],
    ) -> Result<(T, Self), FileError> {
        let name = name.to_string();
        let damaged = |cause: &dyn Display| FileError::new(Fault::Malformed, &name, cause, REMEDY);
        if bytes.len() <= LENGTH_BYTES {
            return Err(damaged(&"it is empty, or too short to be a model"));
        }
        if !Self::recognises(bytes) {
            format.check(&name, "", 0)?;
        }
        let unreadable = |error| damaged(&format!("its weights cannot be read ({error})"));
        let json = header_json(&name, bytes).map_err(unreadable)?;
        let without_line = |mut error: FileError| {
            error.line = None;
            error
        };
        let Digest { sha256 } = format.from_json(&json).map_err(without_line)?;
        let arrays = SafeTensors::deserialize(bytes).map_err(unreadable)?;
        let views = arrays.iter().collect();
        if sha256 != digest(&json.content().replacen(&sha256, "", 1), &views) && sha256 != digest_of_arrays(&views) {
            return Err(damaged(&"its header and weights do not match their checksum"));
        }
        Ok((format.from_json(&json).map_err(without_line)?, Self { name, arrays }))
    }

    /// The names of the arrays, sorted.
    pub fn names(&self) -> Vec<&str> {
        let mut names = self.arrays.names();
        names.sort_unstable();
        names
    }

    /// The shape and the values of an array.
    pub fn array<T: Element>(&self, name: &str) -> Result<(Vec<usize>, Vec<T>), FileError> {
        self.view(name).map(|(shape, values)| (shape, values.into_owned()))
    }

    /// The same, with no copy if the file's bytes are aligned.
    #[doc(hidden)]
    pub fn view<T: Element>(&self, name: &str) -> Result<(Vec<usize>, Cow<'a, [T]>), FileError> {
        let view = self.arrays.tensor(name).map_err(|_| self.error(format!("it lacks the array `{name}`")))?;
        if view.dtype() != T::DTYPE {
            return Err(self.error(format!("the array `{name}` holds {}, not {}", view.dtype(), T::DTYPE)));
        }
        let copied = |_| view.data().chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect();
        Ok((view.shape().to_vec(), bytemuck::try_cast_slice(view.data()).map_or_else(copied, Cow::Borrowed)))
    }

    /// The values of an array that must have exactly this shape.
    pub fn shaped<T: Element>(&self, name: &str, shape: &[usize]) -> Result<Vec<T>, FileError> {
        match self.array(name)? {
            (found, values) if found == shape => Ok(values),
            (found, _) => Err(self.error(format!("the array `{name}` has the shape {found:?}, not {shape:?}"))),
        }
    }

    /// The error for contents that the model's constructor refuses.
    pub fn error(&self, cause: impl Display) -> FileError {
        FileError::new(Fault::Malformed, &self.name, cause, REMEDY)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    const FORMAT: Format = Format::new("fsmith-test", 1);

    fn example(format: Format) -> Vec<u8> {
        let mut weights = Weights::default();
        weights.insert("matrix", &[2, 2], &[1.0_f64, 2.0, 3.0, 4.0]);
        weights.insert("bytes", &[3], &[7_u8, 8, 9]);
        weights.insert::<u32>("nothing", &[0], &[]);
        weights.encode(format, &json!({ "title": "é" }))
    }

    fn fault(bytes: &[u8]) -> Fault {
        ModelFile::decode::<Value>(FORMAT, "m", bytes).unwrap_err().fault
    }

    #[test]
    fn what_is_written_is_read() {
        let bytes = example(FORMAT);
        assert_eq!(bytes, example(FORMAT));
        let (metadata, file) = ModelFile::decode::<Value>(FORMAT, "m", &bytes).unwrap();
        assert_eq!(metadata["title"], "é");
        assert_eq!(file.names(), ["bytes", "matrix", "nothing"]);
        assert_eq!(file.array::<f64>("matrix").unwrap(), (vec![2, 2], vec![1.0, 2.0, 3.0, 4.0]));
        assert!(file.shaped::<u32>("nothing", &[0]).unwrap().is_empty());
        assert!(file.shaped::<f64>("matrix", &[4]).is_err());
        assert!(file.array::<f32>("matrix").is_err());
        assert!(file.array::<f32>("absent").is_err());
    }

    #[test]
    fn bytes_need_not_be_aligned() {
        let shifted = [&[0], &example(FORMAT)[..]].concat();
        let (_, file) = ModelFile::decode::<Value>(FORMAT, "m", &shifted[1..]).unwrap();
        assert_eq!(file.array::<f64>("matrix").unwrap().1, [1.0, 2.0, 3.0, 4.0]);
    }

    #[test]
    fn every_cut_and_a_changed_weight_are_refused() {
        let mut bytes = example(FORMAT);
        for length in 0..bytes.len() {
            assert_eq!(fault(&bytes[..length]), Fault::Malformed, "{length}");
        }
        *bytes.last_mut().unwrap() ^= 1;
        assert_eq!(fault(&bytes), Fault::Malformed);
    }

    #[test]
    fn no_byte_can_change_unnoticed() {
        let format = Format::new("fsmith-test", 2);
        let whole = example(format);
        for place in 0..whole.len() {
            // Between them, these turn each digit into others, and version 2 into version 1.
            for flipped in [1, 2, 3, 4, 0x20] {
                let mut bytes = whole.clone();
                bytes[place] ^= flipped;
                assert!(ModelFile::decode::<Value>(format, "m", &bytes).is_err(), "{place}, {flipped}");
            }
        }
    }

    #[test]
    fn a_released_file_opens_and_its_weights_are_still_checked() {
        let format = Format::new("fsmith-network", 2);
        let mut bytes = include_bytes!("../../../tests/formats/network-v1.safetensors").to_vec();
        assert_eq!(ModelFile::decode::<Value>(format, "m", &bytes).unwrap().0["kind"], "dfa");
        *bytes.last_mut().unwrap() ^= 1;
        assert!(ModelFile::decode::<Value>(format, "m", &bytes).unwrap_err().cause.contains("checksum"));
    }

    #[test]
    fn other_files_are_told_apart() {
        assert_eq!(fault(&example(Format::new("fsmith-test", 2))), Fault::NewerVersion);
        assert_eq!(fault(&example(Format::new("fsmith-other", 1))), Fault::Mismatch);
        assert_eq!(fault(b"digraph machine { a -> b }"), Fault::Mismatch);
    }
}
