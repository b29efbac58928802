//! From logits to probabilities, and to a move.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, u32x16};

use super::LANES;
use crate::util::rng::{Word, covering};

/// Turns logits into probabilities. The system's `exp` differs in its last bit between machines; `libm`'s does not.
pub fn softmax(logits: &mut [f32]) {
    let highest = logits.iter().copied().fold(f32::MIN, f32::max);
    logits.iter_mut().for_each(|logit| *logit = libm::expf(*logit - highest));
    let total: f32 = logits.iter().sum();
    logits.iter_mut().for_each(|weight| *weight /= total);
}

/// Draws an index of `probabilities`.
pub fn draw(probabilities: &[f32], rng: Word) -> usize {
    covering(rng.uniform(), probabilities.iter().copied().enumerate()).unwrap_or(0)
}

/// What [`draw`] gives for the [`softmax`] of the first `count` logits over `temperature`, in a fifth of the time.
///
/// It works with rough weights, so it gives `None` where the draw falls too near the border between two moves.
#[inline(always)]
pub(super) fn draw_quickly<S: Simd>(
    simd: S,
    logits: &[f32; LANES],
    count: usize,
    temperature: f32,
    rng: Word,
) -> Option<usize> {
    /// Ten times what the rough weights and all rounding can move a border by.
    const MARGIN: f32 = 1e-4;
    let is_legal =
        u32x16::simd_from(simd, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]).simd_lt(count as u32);
    let logits =
        is_legal.select(f32x16::simd_from(simd, *logits) / temperature, f32x16::splat(simd, f32::MIN));
    let mut borders = rough_exp(logits - logits.reduce_max());
    borders += borders.shift_elements_right::<1>(0.0);
    borders += borders.shift_elements_right::<2>(0.0);
    borders += borders.shift_elements_right::<4>(0.0);
    borders += borders.shift_elements_right::<8>(0.0);
    let (point, total) = (rng.uniform(), borders[LANES - 1]);
    let surely_passed = borders.simd_lt((point - MARGIN) * total).to_bitmask();
    let perhaps_passed = borders.simd_lt((point + MARGIN) * total).to_bitmask();
    (count <= LANES && surely_passed == perhaps_passed).then_some(surely_passed.count_ones() as usize)
}

/// For exponents up to 0, to within four millionths of the result, or else of 1.
#[inline(always)]
fn rough_exp<S: Simd>(exponents: f32x16<S>) -> f32x16<S> {
    use std::f32::consts::{LN_2, LOG2_E};
    /// Added to a whole number, it leaves in the low bits the exponent field of that power of two.
    const BIAS: f32 = ((1 << 23) + 127) as f32;
    let exponents = exponents.max(-40.0);
    let biased = exponents * LOG2_E + BIAS;
    let rest = exponents - (biased - BIAS) * LN_2;
    let series =
        ((((rest * (1.0 / 120.0) + 1.0 / 24.0) * rest + 1.0 / 6.0) * rest + 0.5) * rest + 1.0) * rest + 1.0;
    series * (biased.bitcast::<u32x16<S>>() << 23).bitcast::<f32x16<S>>()
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;

    use super::*;
    use crate::util::cpu::instruction_sets;
    use crate::util::rng::Stream;

    #[test]
    fn the_quick_draw_is_the_exact_one_even_beside_a_border() {
        let (mut rng, mut answered) = (Stream::new(1), 0);
        for case in 0..20_000 {
            let (count, scale) = (1 + case % LANES, [0.1, 1.0, 5.0, 1e4][case / LANES % 4]);
            let logits = [(); LANES].map(|()| (rng.word().uniform() - 0.5) * scale);
            let mut exact: Vec<_> = logits[..count].iter().map(|logit| logit / 0.25).collect();
            softmax(&mut exact);
            let border: f32 = exact[..rng.word().0 as usize % (count + 1)].iter().sum();
            let point = border + (rng.word().uniform() - 0.5) * 6e-4;
            let word = Word(((point * (1 << 24) as f32) as u32).min((1 << 24) - 1));
            for (name, level) in instruction_sets() {
                if let Some(index) = dispatch!(level, simd => draw_quickly(simd, &logits, count, 0.25, word))
                {
                    assert_eq!(index, draw(&exact, word), "case {case} with {name}");
                    answered += 1;
                }
            }
        }
        assert!(answered > 5_000 * instruction_sets().len());
    }
}
