//! The bytes inside a pickle: a format version, the value, and a CRC-32 of both.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Error, Result};

/// Raise this, and keep reading the older versions, whenever an encoded type changes.
const FORMAT: u8 = 1;

pub fn to_bytes(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("plain data always encodes")
}

pub fn seal(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = to_bytes(&(FORMAT, value));
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

pub fn open<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let body = match bytes.split_last_chunk() {
        Some((body, &checksum)) if crc32fast::hash(body) == u32::from_le_bytes(checksum) => body,
        _ => return Err(damaged("its checksum is wrong")),
    };
    match body {
        [FORMAT, encoded @ ..] => match postcard::take_from_bytes(encoded) {
            Ok((value, [])) => Ok(value),
            _ => Err(damaged("its contents are malformed")),
        },
        [format, ..] => {
            Err(Error::Damaged(format!("it has format version {format}, and this witchcore reads {FORMAT}")))
        }
        [] => Err(damaged("it is empty")),
    }
}

pub fn damaged(cause: &str) -> Error {
    Error::Damaged(cause.to_owned())
}
