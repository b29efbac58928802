//! Counter-based randomness: a random word is a pure function of a key and a position.
//!
//! Nothing depends on the order in which words are asked for, so threads, vector lanes and replays
//! all see the same games. `docs/randomness.md` states the algorithm, and tests pin it.

use std::ops::Sub;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16, u32x16};

const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

/// SplitMix64's finalizer: a bijection that maps 0 to 0.
#[inline(always)]
pub const fn mix(mut value: u64) -> u64 {
    value = (value ^ value >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    value = (value ^ value >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ value >> 31
}

/// SplitMix64's output at `counter`, for the seed 0.
pub const fn split_mix(counter: u64) -> u64 {
    mix(GOLDEN.wrapping_mul(counter))
}

/// The seed of game `number` of a run. Game 0 has the run's own, so any game can start a run.
#[inline(always)]
pub const fn game_seed(run_seed: u64, number: u64) -> u64 {
    run_seed.wrapping_add(mix(number))
}

/// The number of the game that has `game_seed` in a run. It undoes the steps of [`mix`] from last to first.
///
/// ```
/// # use witchcore::util::rng::{game_number, game_seed};
/// assert!([0, 1, 1 << 40, u64::MAX].iter().all(|&number| game_number(7, game_seed(7, number)) == number));
/// ```
pub const fn game_number(run_seed: u64, game_seed: u64) -> u64 {
    let mut value = game_seed.wrapping_sub(run_seed);
    value = (value ^ value >> 31 ^ value >> 62).wrapping_mul(0x3196_42b2_d24d_8ec3);
    value = (value ^ value >> 27 ^ value >> 54).wrapping_mul(0x96de_1b17_3f11_9089);
    value ^ value >> 30 ^ value >> 60
}

/// The seed of a seat's built-in bot. One seat's gives away the others', so no user's code may see it.
#[inline(always)]
pub const fn bot_seed(game_seed: u64, seat: u8) -> u64 {
    let key = mix(game_seed.wrapping_add(GOLDEN));
    let product = key as u128 * (key ^ 0xe703_7ed1_a0b4_28db) as u128;
    ((product >> 64) as u64 ^ product as u64).wrapping_add(GOLDEN.wrapping_mul(seat as u64))
}

/// The seed of a user's bot. SipHash is keyed and one-way, so it leads neither to the cards nor to another seat.
pub fn private_seed(game_seed: u64, seat: u8) -> u64 {
    siphasher::sip::SipHasher24::new_with_keys(game_seed, GOLDEN).hash(&[seat])
}

/// 64 random bits for one decision of the bot that has `seed`: SplitMix64's output at that counter.
#[inline(always)]
pub const fn decision_rng(seed: u64, counter: u32) -> u64 {
    mix(seed.wrapping_add(GOLDEN.wrapping_mul(counter as u64 + 1)))
}

/// A number from 0 up to 1, out of 64 random bits.
#[inline]
pub const fn uniform(bits: u64) -> f64 {
    (bits >> 11) as f64 / (1_u64 << 53) as f64
}

/// Lays the weights end to end, and gives the item whose weight covers `point`.
///
/// Rounding can leave a point past the end, which goes to the last item that has any weight.
///
/// ```
/// # use witchcore::util::rng::covering;
/// let weights = [('a', 0.0), ('b', 0.25), ('c', 0.5), ('d', 0.0)];
/// assert_eq!([0.0, 0.2, 0.25, 0.75].map(|point| covering(point, weights)), ['b', 'b', 'c', 'c'].map(Some));
/// assert_eq!(covering(0.0, [('a', 0.0)]), None);
/// ```
#[inline]
pub fn covering<T, W>(mut point: W, weights: impl IntoIterator<Item = (T, W)>) -> Option<T>
where
    W: Copy + Default + PartialOrd + Sub<Output = W>,
{
    let mut last = None;
    for (item, weight) in weights.into_iter().filter(|(_, weight)| *weight > W::default()) {
        if point < weight {
            return Some(item);
        }
        (point, last) = (point - weight, Some(item));
    }
    last
}

/// What one position adds to a key before it is scrambled.
pub const STRIDE: u32 = 0x9e37_79b9;

/// A key's word at a position: two keyed rounds of 32-bit multiplication, of which the top 24 bits
/// are kept. A macro, so that one definition serves both numbers and vectors of them.
macro_rules! scramble {
    ($low:expr, $high:expr, $position:expr, $add:path, $multiply:path) => {{
        let value = $add($low, u32::wrapping_mul($position, $crate::util::rng::STRIDE));
        let value = $multiply(value ^ value >> 16, 0x21f0_aaad_u32);
        $multiply(value ^ value >> 15 ^ $high, 0x735a_2d97_u32) >> 8
    }};
}
pub(crate) use scramble;

/// The 64 bits that decide a family of random words.
#[derive(Clone, Copy, Debug, Default)]
pub struct Key {
    pub low: u32,
    pub high: u32,
}

impl Key {
    #[inline(always)]
    pub const fn new(seed: u64) -> Self {
        let key = mix(seed.wrapping_add(GOLDEN));
        Self { low: key as u32, high: (key >> 32) as u32 }
    }

    /// The key of a built-in bot, from its [`bot_seed`]. All seats share it, which lets vector lanes
    /// ignore whose move it is; no two decisions of a game read the same position.
    #[inline(always)]
    pub const fn for_bot(seed: u64, seat: u8) -> Self {
        Self::new(seed.wrapping_sub(GOLDEN.wrapping_mul(seat as u64)))
    }

    #[inline(always)]
    pub fn word(self, position: u32) -> Word {
        Word(scramble!(self.low, self.high, position, u32::wrapping_add, u32::wrapping_mul))
    }

    /// A sequential generator of its own for each position.
    pub const fn stream(self, position: u32) -> Stream {
        Stream::new(((self.high as u64) << 32 | self.low as u64) ^ mix(position as u64))
    }
}

/// 24 random bits.
#[derive(Clone, Copy, Debug, Default)]
pub struct Word(pub u32);

impl Word {
    /// A number below `count`. Each one's probability is off by less than 2^-16 of itself.
    #[inline(always)]
    pub const fn below(self, count: u8) -> u8 {
        ((self.0 * count as u32) >> 24) as u8
    }

    /// A number from 0 up to 1.
    #[inline(always)]
    pub const fn uniform(self) -> f32 {
        self.0 as f32 / (1 << 24) as f32
    }

    /// A number from 0 to 1 for each `index`, good enough to break a heuristic's ties.
    #[inline(always)]
    pub const fn fraction(self, index: u8) -> f32 {
        let value = (self.0 << 8 | index as u32).wrapping_mul(0x21f0_aaad);
        Self((value ^ value >> 15).wrapping_mul(0x735a_2d97) >> 8).uniform()
    }

    /// The first sixteen of [`Word::fraction`], in vectors.
    ///
    /// ```
    /// let word = witchcore::util::rng::Word(0xab_cdef);
    /// assert!((0..).zip(word.fractions()).all(|(index, fraction)| fraction == word.fraction(index)));
    /// ```
    #[inline(always)]
    pub fn fractions(self) -> [f32; 16] {
        dispatch!(Level::baseline(), simd => {
            let indices = u32x16::simd_from(simd, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]);
            let values = indices * 0x21f0_aaad + (self.0 << 8).wrapping_mul(0x21f0_aaad);
            let words = ((values ^ values >> 15) * 0x735a_2d97) >> 8;
            (words.cast_signed().to_float::<f32x16<_>>() / (1 << 24) as f32).to_array()
        })
    }
}

/// The chance of one game: a key, and a counter for each source, so that one deck's draws never
/// shift another's.
#[derive(Clone, Copy, Debug)]
pub struct ChanceRng {
    key: Key,
    positions: [u32; Self::SOURCES as usize],
}

impl ChanceRng {
    /// The sources take positions in turn. Giving each a range of its own would not do: two rounds
    /// leave words correlated whose positions differ only in their highest bits.
    pub const SOURCES: u32 = 4;

    #[inline(always)]
    pub const fn new(seed: u64) -> Self {
        Self { key: Key::new(seed), positions: [0, 1, 2, 3] }
    }

    /// Draws the future anew. The counters stay, so a replay of the history with `seed` agrees.
    #[inline(always)]
    pub const fn reseed(&mut self, seed: u64) {
        self.key = Key::new(seed);
    }

    #[inline(always)]
    pub const fn key(&self) -> Key {
        self.key
    }

    /// Where a source reads next. The remainder changes no source, and spares the bounds check.
    #[inline(always)]
    pub const fn position(&self, source: u8) -> u32 {
        self.positions[source as usize % Self::SOURCES as usize]
    }

    #[inline(always)]
    pub fn next_word(&mut self, source: u8) -> Word {
        let position = self.position(source);
        self.positions[source as usize % Self::SOURCES as usize] = position + Self::SOURCES;
        self.key.word(position)
    }
}

/// SplitMix64, for sampling and search, where nothing needs to be found by position.
#[derive(Clone, Debug)]
pub struct Stream(u64);

impl Stream {
    pub const fn new(seed: u64) -> Self {
        Self(mix(seed ^ 0xd1b5_4a32_d192_ed03))
    }

    #[inline]
    pub const fn next_u64(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(GOLDEN);
        mix(self.0)
    }

    #[inline]
    pub const fn word(&mut self) -> Word {
        Word((self.next_u64() >> 40) as u32)
    }

    #[inline]
    pub const fn uniform(&mut self) -> f64 {
        uniform(self.next_u64())
    }

    #[inline]
    pub const fn below(&mut self, count: u64) -> u64 {
        ((self.next_u64() as u128 * count as u128) >> 64) as u64
    }
}
