//! The stored forms of values: the bytes inside a pickle.
//!
//! A form is declared with [`stored!`](crate::stored), apart from the type that it stores. Moving, renaming or
//! retyping a field therefore changes no byte, and a new field does not compile until its form says since
//! which version it is stored. Numbers are written as postcard writes them.

use std::sync::Arc;

use super::error::{Error, Result};

/// The version of all that the games share. Each game's own types have a version of their own.
const FORMAT: u8 = 2;

/// A type with a stored form.
pub trait Stored: Sized {
    fn store(&self, out: &mut Writer);

    fn restore(input: &mut Reader) -> Result<Self>;
}

pub struct Writer {
    pub bytes: Vec<u8>,
    /// The version of the game's forms.
    pub version: u8,
}

impl Writer {
    pub fn new(version: u8) -> Self {
        Self { bytes: Vec::with_capacity(256), version }
    }

    pub fn put(&mut self, value: &impl Stored) -> &mut Self {
        value.store(self);
        self
    }

    /// Writes the length of a list, and then its items.
    pub fn put_list<T: Stored>(&mut self, items: &[T]) -> &mut Self {
        self.put(&(items.len() as u64));
        items.iter().for_each(|item| item.store(self));
        self
    }
}

pub struct Reader<'a> {
    bytes: &'a [u8],
    /// The versions that the bytes were written in: of what all games share, and of the game's forms.
    pub format: u8,
    pub version: u8,
}

impl Reader<'_> {
    pub fn take<T: Stored>(&mut self) -> Result<T> {
        T::restore(self)
    }

    pub fn is_finished(&self) -> bool {
        self.bytes.is_empty()
    }

    /// Reads a `Form`, and converts it to the type that a field has in memory.
    pub fn take_as<Form: Stored + TryInto<T>, T>(&mut self) -> Result<T> {
        self.take::<Form>()?.try_into().map_err(|_| malformed())
    }
}

/// Gives both versions, what `write` writes, and a CRC-32 of it all.
pub fn seal(version: u8, write: impl FnOnce(&mut Writer)) -> Vec<u8> {
    let mut out = Writer::new(version);
    write(out.put(&FORMAT).put(&version));
    let mut bytes = out.bytes;
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// Reads what [`seal`] gave, in this version or an earlier one, for a game whose forms have `newest` version.
pub fn open<T>(bytes: &[u8], newest: u8, read: impl FnOnce(&mut Reader) -> Result<T>) -> Result<T> {
    let body = match bytes.split_last_chunk() {
        Some((body, &checksum)) if crc32fast::hash(body) == u32::from_le_bytes(checksum) => body,
        _ => return Err(damaged("its checksum is wrong")),
    };
    let refusal = |what, found, known| {
        Err(Error::Damaged(format!("it has {what} {found}, and this witchcore reads 1 to {known}")))
    };
    let mut input = match *body {
        [1, ref bytes @ ..] => Reader { bytes, format: 1, version: 1 },
        [FORMAT, version, ref bytes @ ..] => Reader { bytes, format: FORMAT, version },
        [format, _, ..] => return refusal("format version", format, FORMAT),
        _ => return Err(damaged("it is empty")),
    };
    if !(1..=newest).contains(&input.version) {
        return refusal("its game in version", input.version, newest);
    }
    let value = read(&mut input)?;
    if input.is_finished() { Ok(value) } else { Err(malformed()) }
}

pub fn damaged(cause: &str) -> Error {
    Error::Damaged(cause.to_owned())
}

pub fn malformed() -> Error {
    damaged("its contents are malformed")
}

/// Declares the stored form of a struct or an enum: each field in its stored order and with its stored type,
/// and each variant with its tag. A released line never changes.
///
/// A field converts to its stored type with `Into`, and back with `TryInto`. `since VERSION or VALUE` marks a
/// field that a later version of the game added, with the value that it has in older data.
///
/// ```
/// use witchcore::util::stored::{open, seal};
///
/// #[derive(Debug, PartialEq)]
/// struct Board { doubled: bool, score: u8 }
/// witchcore::stored!(struct Board { score: u16, doubled: bool [since 2 or false] });
///
/// let old = seal(1, |out| { out.put(&200_u16); });
/// assert_eq!(open(&old, 2, |input| input.take::<Board>())?, Board { doubled: false, score: 200 });
/// # Ok::<(), witchcore::Error>(())
/// ```
#[macro_export]
macro_rules! stored {
    (struct $name:ty { $($field:tt: $form:ty $([since $version:literal or $before:expr])?),* $(,)? }) => {
        impl $crate::util::stored::Stored for $name {
            fn store(&self, out: &mut $crate::util::stored::Writer) {
                $(if true $(&& out.version >= $version)? {
                    out.put(&Into::<$form>::into(Clone::clone(&self.$field)));
                })*
            }

            fn restore(input: &mut $crate::util::stored::Reader) -> $crate::util::error::Result<Self> {
                Ok(Self { $($field: $(if input.version < $version { $before } else)? { input.take_as::<$form, _>()? }),* })
            }
        }
    };
    (enum $name:ty { $(
        $tag:literal => $variant:ident $(($($item:ident: $item_form:ty),*))? $({ $($field:ident: $form:ty),* })?
    ),* $(,)? }) => {
        impl $crate::util::stored::Stored for $name {
            fn store(&self, out: &mut $crate::util::stored::Writer) {
                match self {$(
                    Self::$variant $(($($item),*))? $({ $($field),* })? => out
                        .put(&($tag as u8))
                        $($(.put(&Into::<$item_form>::into(Clone::clone($item))))*)?
                        $($(.put(&Into::<$form>::into(Clone::clone($field))))*)?,
                )*};
            }

            fn restore(input: &mut $crate::util::stored::Reader) -> $crate::util::error::Result<Self> {
                Ok(match input.take::<u8>()? {
                    $($tag => Self::$variant
                        $(($(input.take_as::<$item_form, _>()?),*))?
                        $({ $($field: input.take_as::<$form, _>()?),* })?,)*
                    _ => return Err($crate::util::stored::malformed()),
                })
            }
        }
    };
}

macro_rules! stored_by_postcard {
    ($($scalar:ty),*) => {$(
        impl Stored for $scalar {
            fn store(&self, out: &mut Writer) {
                postcard::to_io(self, &mut out.bytes).expect("a vector takes any number of bytes");
            }

            fn restore(input: &mut Reader) -> Result<Self> {
                let (value, rest) = postcard::take_from_bytes(input.bytes).map_err(|_| malformed())?;
                input.bytes = rest;
                Ok(value)
            }
        }
    )*};
}
stored_by_postcard!((), bool, i8, i16, i32, i64, u8, u16, u32, u64, u128, i128);

/// A pointer is stored as what it points to.
macro_rules! stored_pointers {
    ($($pointer:ident),*) => {$(
        impl<T: Stored> Stored for $pointer<T> {
            fn store(&self, out: &mut Writer) {
                T::store(self, out);
            }

            fn restore(input: &mut Reader) -> Result<Self> {
                T::restore(input).map(Self::new)
            }
        }

        impl<T: Stored> Stored for $pointer<[T]> {
            fn store(&self, out: &mut Writer) {
                out.put_list(self);
            }

            fn restore(input: &mut Reader) -> Result<Self> {
                Vec::restore(input).map(Self::from)
            }
        }
    )*};
}
stored_pointers!(Box, Arc);

impl<T: Stored> Stored for Option<T> {
    fn store(&self, out: &mut Writer) {
        out.put(&self.is_some());
        self.iter().for_each(|value| value.store(out));
    }

    fn restore(input: &mut Reader) -> Result<Self> {
        input.take::<bool>()?.then(|| input.take()).transpose()
    }
}

impl<A: Stored, B: Stored> Stored for (A, B) {
    fn store(&self, out: &mut Writer) {
        out.put(&self.0).put(&self.1);
    }

    fn restore(input: &mut Reader) -> Result<Self> {
        Ok((input.take()?, input.take()?))
    }
}

impl<T: Stored, const N: usize> Stored for [T; N] {
    fn store(&self, out: &mut Writer) {
        self.iter().for_each(|item| item.store(out));
    }

    fn restore(input: &mut Reader) -> Result<Self> {
        let items = (0..N).map(|_| input.take()).collect::<Result<arrayvec::ArrayVec<T, N>>>()?;
        items.into_inner().map_err(|_| malformed())
    }
}

impl<T: Stored> Stored for Vec<T> {
    fn store(&self, out: &mut Writer) {
        out.put_list(self);
    }

    fn restore(input: &mut Reader) -> Result<Self> {
        (0..input.take::<u64>()?).map(|_| input.take()).collect()
    }
}
