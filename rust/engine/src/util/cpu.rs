//! Instruction sets, chosen at run time so that one wheel suits every machine.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub use fearless_simd::{Level, Simd};

use super::bits::{has, lowest};
use super::counts::bytes_above;
use super::error::{Error, Result};

/// The bit tricks that some processors do in one instruction.
pub trait Cpu: Copy {
    /// Member number `rank` of `set`, counting from the lowest: the "select" of succinct data structures.
    ///
    /// ```
    /// # use witchcore::util::cpu::{Cpu, Portable};
    /// assert_eq!(Portable.nth_member(0b1011_0000, 2), 7);
    /// ```
    fn nth_member(self, set: u64, rank: u8) -> u8;
}

/// Works everywhere.
#[derive(Clone, Copy)]
pub struct Portable;

/// For each byte, its members in order.
static BYTE_MEMBERS: [[u8; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut index = 0;
    while index < 256 * 8 {
        let (byte, member) = (index / 8, index as u8 % 8);
        if has(byte as u64, member) {
            table[byte][(byte & ((1 << member) - 1)).count_ones() as usize] = member;
        }
        index += 1;
    }
    table
};

impl Cpu for Portable {
    #[inline(always)]
    fn nth_member(self, set: u64, rank: u8) -> u8 {
        // A sideways addition counts the members of each byte, and a multiplication gives their prefix sums.
        // The first sum above `rank` names the byte, and a table the member within it. Each `% 8` changes
        // nothing, and spares a check.
        let pairs = set - (set >> 1 & 0x5555_5555_5555_5555);
        let nibbles = (pairs & 0x3333_3333_3333_3333) + (pairs >> 2 & 0x3333_3333_3333_3333);
        let totals = ((nibbles + (nibbles >> 4)) & 0x0f0f_0f0f_0f0f_0f0f).wrapping_mul(0x0101_0101_0101_0101);
        let shift = lowest(bytes_above([totals, 0], rank)) % 8 * 8;
        let passed = (totals << 8 >> shift) as u8;
        shift + BYTE_MEMBERS[usize::from((set >> shift) as u8)][usize::from((rank - passed) % 8)]
    }
}

#[cfg(target_arch = "x86_64")]
impl Cpu for fearless_simd::Avx2 {
    #[inline(always)]
    fn nth_member(self, set: u64, rank: u8) -> u8 {
        fearless_simd::kernel!(
            #[inline(always)]
            fn deposit(_cpu: Avx2, bits: u64, places: u64) -> u64 {
                std::arch::x86_64::_pdep_u64(bits, places)
            }
        );
        // `pdep` spreads bits out over the members of a set, so bit number `rank` lands on the one sought.
        lowest(deposit(self, 1 << rank, set))
    }
}

/// Whether `pdep` is one quick instruction on this machine.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub fn has_quick_pdep() -> bool {
    static IS_QUICK: LazyLock<bool> = LazyLock::new(|| {
        let cpu = raw_cpuid::CpuId::new();
        (cpu.get_vendor_info().zip(cpu.get_feature_info()))
            .is_none_or(|(vendor, features)| is_pdep_quick(vendor.as_str(), features.family_id()))
    });
    *IS_QUICK
}

/// Before Zen 3, AMD's processors and Hygon's copies of them run `pdep` in microcode, for up to hundreds of cycles.
///
/// ```
/// # use witchcore::util::cpu::is_pdep_quick;
/// let (zen_1_and_2, zen_3) = (0x17, 0x19);
/// assert!(!is_pdep_quick("AuthenticAMD", zen_1_and_2) && !is_pdep_quick("HygonGenuine", 0x18));
/// assert!(is_pdep_quick("AuthenticAMD", zen_3) && is_pdep_quick("GenuineIntel", 6));
/// ```
pub fn is_pdep_quick(vendor: &str, family: u8) -> bool {
    !matches!(vendor, "AuthenticAMD" | "HygonGenuine") || family >= 0x19
}

/// Hints that the memory at `address` will be needed soon.
#[inline(always)]
pub fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    if let Some(cpu) = Level::baseline().as_sse2() {
        fearless_simd::kernel!(
            #[inline(always)]
            fn hint(_cpu: Sse2, address: *const i8) {
                std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address);
            }
        );
        hint(cpu, address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

/// [`prefetch`] for the first `count` bytes of `value`.
#[inline(always)]
pub fn prefetch_bytes<T>(value: &T, count: usize) {
    for line in 0..count / 64 + 1 {
        prefetch(std::ptr::from_ref(value).wrapping_byte_add(64 * line));
    }
}

/// Evaluates `$body` with the best [`Cpu`] of a [`Level`], compiled for that level.
///
/// Only code that is inlined into the body gains, which is why the rules are `#[inline(always)]`.
#[macro_export]
macro_rules! with_cpu {
    ($level:expr, $cpu:ident => $body:expr) => {
        match $level {
            #[cfg(target_arch = "x86_64")]
            level if level.as_avx2().is_some() && $crate::util::cpu::has_quick_pdep() => {
                let $cpu = level.as_avx2().expect("just checked");
                $crate::util::cpu::Simd::vectorize(
                    $cpu,
                    #[inline(always)]
                    || $body,
                )
            }
            _ => {
                let $cpu = $crate::util::cpu::Portable;
                $body
            }
        }
    };
}
pub use with_cpu;

/// The place in [`instruction_sets`] of the set in use.
static IN_USE: AtomicUsize = AtomicUsize::new(0);

/// The instruction set of the whole engine: the machine's best, unless [`use_instruction_set`] chose another.
#[inline]
pub fn level() -> Level {
    static SETS: LazyLock<Vec<(&str, Level)>> = LazyLock::new(instruction_sets);
    SETS[IN_USE.load(Relaxed)].1
}

/// For tests and benchmarks: has the process use the set of this name, or else the best. No game changes.
pub fn use_instruction_set(name: Option<&str>) -> Result<()> {
    let place = instruction_sets().iter().position(|set| name.is_none_or(|name| name == set.0));
    let place = place.ok_or_else(|| Error::Option("this machine has no such instruction set".into()))?;
    IN_USE.store(place, Relaxed);
    Ok(())
}

/// Every instruction set that this machine has, by name, best first.
pub fn instruction_sets() -> Vec<(&'static str, Level)> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let sets = [
        ("avx512", best.as_avx512().map(Level::Avx512)),
        ("avx2", best.as_avx2().map(Level::Avx2)),
        ("sse4.2", best.as_sse4_2().map(Level::Sse4_2)),
        ("sse2", best.as_sse2().map(Level::Sse2)),
    ];
    #[cfg(not(target_arch = "x86_64"))]
    let sets = [("baseline", Some(best))];
    sets.into_iter().filter_map(|(name, level)| Some((name, level?))).collect()
}
