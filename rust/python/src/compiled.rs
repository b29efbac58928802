//! The call into a user's machine code, which is the project's one `unsafe`.

use pyo3::prelude::*;
use witchcore::bots::{Function, Notes};
use witchcore::game::Seat;

use crate::errors::option_error;

/// `int32_t (*)(const uint8_t *observation, const uint8_t *mask, uint64_t rng)`
type Plain = unsafe extern "C" fn(*const u8, *const u8, u64) -> i32;
/// The same, and then `const double *params` or `double *memory`.
type WithOne = unsafe extern "C" fn(*const u8, *const u8, u64, *const f64) -> i32;
type WithBoth = unsafe extern "C" fn(*const u8, *const u8, u64, *const f64, *mut f64) -> i32;

pub struct Pointer {
    address: usize,
    params: Option<Vec<f64>>,
    notes: usize,
    /// The Numba or ctypes object, which frees the code when it goes.
    _owner: Py<PyAny>,
}

impl Pointer {
    pub fn new(address: usize, owner: Py<PyAny>, params: Option<Vec<f64>>, notes: usize) -> PyResult<Self> {
        if address == 0 {
            Err(option_error("a compiled bot cannot be a null pointer"))
        } else {
            Ok(Self { address, params, notes, _owner: owner })
        }
    }
}

impl Function for Pointer {
    fn notes(&self) -> usize {
        self.notes
    }

    #[inline]
    #[expect(unsafe_code, reason = "no compiler can check code that is only known by its address")]
    fn call(
        &self,
        observation: &mut [u8],
        mask: &mut [bool],
        rng: u64,
        (notes, seat): (&mut Notes, Seat),
    ) -> i32 {
        use std::mem::transmute;

        let (observation, mask) =
            (observation.as_mut_ptr().cast_const(), mask.as_mut_ptr().cast_const().cast());
        let notes = (self.notes > 0).then(|| notes.of(seat, self.notes).as_mut_ptr());
        // SAFETY: `witchcore.bots.Compiled` passes only the address of a function that Numba compiled with the
        // signature for these arrays, or of a ctypes function whose user vouches for it, as with any foreign call.
        // The address is not null, and `_owner` keeps the code alive. All buffers outlive the call and have the
        // lengths that the function was made for, and only the notes, which may hold any bits, are read
        // afterwards. The caller checks the answer before it uses it.
        unsafe {
            match (self.params.as_deref().map(<[f64]>::as_ptr), notes) {
                (None, None) => transmute::<usize, Plain>(self.address)(observation, mask, rng),
                (Some(params), None) => {
                    transmute::<usize, WithOne>(self.address)(observation, mask, rng, params)
                }
                (None, Some(notes)) => {
                    transmute::<usize, WithOne>(self.address)(observation, mask, rng, notes)
                }
                (Some(params), Some(notes)) => {
                    transmute::<usize, WithBoth>(self.address)(observation, mask, rng, params, notes)
                }
            }
        }
    }
}
