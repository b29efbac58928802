//! The call into a user's machine code, which is the project's one `unsafe`.

use pyo3::prelude::*;
use witchcore::bots::Function;

use crate::errors::option_error;

/// `int32_t (*)(const uint8_t *observation, const uint8_t *mask, uint64_t rng)`
type Signature = unsafe extern "C" fn(*const u8, *const u8, u64) -> i32;

pub struct Pointer {
    address: usize,
    /// The Numba or ctypes object, which frees the code when it goes.
    _owner: Py<PyAny>,
}

impl Pointer {
    pub fn new(address: usize, owner: Py<PyAny>) -> PyResult<Self> {
        if address == 0 {
            Err(option_error("a compiled bot cannot be a null pointer"))
        } else {
            Ok(Self { address, _owner: owner })
        }
    }
}

impl Function for Pointer {
    #[inline]
    #[expect(unsafe_code, reason = "no compiler can check code that is only known by its address")]
    fn call(&self, observation: &mut [u8], mask: &mut [bool], rng: u64) -> i32 {
        let (observation, mask) =
            (observation.as_mut_ptr().cast_const(), mask.as_mut_ptr().cast_const().cast());
        // SAFETY: `witchcore.bots.Compiled` passes only the address of a function that Numba compiled with this
        // signature, or of a ctypes function whose user vouches for it, as with any foreign call. The address is
        // not null, and `_owner` keeps the code alive. Both buffers outlive the call, have the lengths that the
        // game states, and are not read afterwards. The caller checks the answer before it uses it.
        unsafe { std::mem::transmute::<usize, Signature>(self.address)(observation, mask, rng) }
    }
}
