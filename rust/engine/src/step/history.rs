//! The steps of a game so far.

use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed};
use std::sync::atomic::{AtomicU64, fence};

use super::{Listener, Step};
use crate::game::{Ask, GameInfo};

const STEPS_IN_A_WORD: usize = 4;
/// The least room that a new buffer has to spare.
const SPARE_WORDS: usize = 40;

/// A list of steps that clones share, so that a view never copies it.
///
/// Only the list that made a buffer appends to it, beyond the part that any clone reads, so no step
/// needs a lock. A clone moves to a buffer of its own when it takes a step.
#[derive(Default)]
pub struct History {
    words: Arc<[AtomicU64]>,
    length: usize,
    /// How long this list may grow in place: 0 unless it made the buffer.
    room: usize,
}

impl Clone for History {
    fn clone(&self) -> Self {
        Self { words: self.words.clone(), length: self.length, room: 0 }
    }
}

impl History {
    pub fn steps(&self) -> impl ExactSizeIterator<Item = Step> + DoubleEndedIterator {
        self.steps_from(0)
    }

    pub fn steps_from(&self, first: usize) -> impl ExactSizeIterator<Item = Step> + DoubleEndedIterator {
        (first..self.length).map(|index| {
            let bits = self.words[index / STEPS_IN_A_WORD].load(Relaxed) >> shift(index);
            Step { actor: bits as i8, id: (bits >> 8) as u8 }
        })
    }

    pub fn len(&self) -> usize {
        self.length
    }

    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    /// Empties the list. It keeps its buffer, unless a clone still reads that.
    pub fn clear(&mut self) {
        self.length = 0;
        // `Arc::get_mut` would ask the same with a locked instruction, for the sake of weak pointers.
        self.room = if Arc::strong_count(&self.words) == 1 { self.words.len() * STEPS_IN_A_WORD } else { 0 };
        fence(Acquire);
    }

    /// Starts to fetch the place of the next step.
    #[inline(always)]
    pub fn prefetch(&self) {
        crate::util::cpu::prefetch(self.words.as_ptr().wrapping_add(self.length / STEPS_IN_A_WORD));
    }

    pub fn ids(&self) -> Vec<u8> {
        self.steps().map(|step| step.id).collect()
    }

    pub fn names(&self, game_info: &GameInfo) -> Vec<String> {
        self.steps().map(|step| game_info.names(step.actor)[usize::from(step.id)].clone()).collect()
    }

    #[inline(always)]
    fn push(&mut self, Step { actor, id }: Step) {
        if self.length >= self.room {
            self.move_to_new_buffer();
        }
        let (word, shift) = (&self.words[self.length / STEPS_IN_A_WORD], shift(self.length));
        let earlier = word.load(Relaxed) & !(u64::MAX << shift);
        word.store(earlier | u64::from(u16::from_le_bytes([actor as u8, id])) << shift, Relaxed);
        self.length += 1;
    }

    #[cold]
    fn move_to_new_buffer(&mut self) {
        let used = &self.words[..self.length.div_ceil(STEPS_IN_A_WORD)];
        let spare = std::iter::repeat_n(0, SPARE_WORDS + used.len() / 2);
        self.words = used.iter().map(|word| word.load(Relaxed)).chain(spare).map(AtomicU64::new).collect();
        self.room = self.words.len() * STEPS_IN_A_WORD;
    }
}

/// Where in its word a step lies.
#[inline(always)]
fn shift(index: usize) -> usize {
    index % STEPS_IN_A_WORD * 16
}

impl<Event> Listener<Event> for History {
    #[inline(always)]
    fn step(&mut self, step: Step, _ask: &Ask) {
        self.push(step);
    }

    #[inline(always)]
    fn is_heard(&self) -> bool {
        false
    }
}
