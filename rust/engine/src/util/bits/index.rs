//! Indexing without a bounds check, and without `unsafe`.

/// An array whose length is a power of two, indexed modulo that length.
///
/// The remainder is one `and`, and proves to the compiler that no bounds check is needed. An index out of
/// range is therefore no panic but a wrong item, which only builds with debug assertions catch.
///
/// ```
/// # use witchcore::util::bits::IndexUnchecked;
/// let mut points = [5, 6, 7, 8];
/// *points.at_unchecked_mut(2) += 10;
/// assert_eq!(points.at_unchecked(2), 17);
/// ```
pub trait IndexUnchecked<T> {
    fn at_unchecked(&self, index: u8) -> T;

    fn at_unchecked_mut(&mut self, index: u8) -> &mut T;
}

#[inline(always)]
fn wrapped<const N: usize>(index: u8) -> usize {
    const { assert!(N.is_power_of_two()) };
    debug_assert!(usize::from(index) < N);
    usize::from(index) % N
}

impl<T: Copy, const N: usize> IndexUnchecked<T> for [T; N] {
    #[inline(always)]
    fn at_unchecked(&self, index: u8) -> T {
        self[wrapped::<N>(index)]
    }

    #[inline(always)]
    fn at_unchecked_mut(&mut self, index: u8) -> &mut T {
        &mut self[wrapped::<N>(index)]
    }
}
