//! Words that lie close together, by seed, game, source or position, must look independent.

use witchcore::util::rng::{ChanceRng, Key, Stream, Word, bot_seed, game_seed};

const PAIRS: u64 = 1 << 20;

/// How far the joint counts of four bits from each word are from even, in standard deviations.
fn dependence(pair: impl Fn(u64) -> (Word, Word)) -> f64 {
    let shifts = [(20, 20), (20, 16), (16, 20), (12, 12), (8, 20)];
    let mut tables = [[0_u32; 256]; 5];
    for (first, second) in (0..PAIRS).map(pair) {
        for (table, (left, right)) in tables.iter_mut().zip(shifts) {
            table[(first.0 >> left & 15) as usize * 16 + (second.0 >> right & 15) as usize] += 1;
        }
    }
    let expected = PAIRS as f64 / 256.0;
    let chi_squared = |table: &[u32; 256]| {
        table.iter().map(|&count| (f64::from(count) - expected).powi(2) / expected).sum::<f64>()
    };
    tables.iter().map(|table| (chi_squared(table) - 255.0).abs() / 510_f64.sqrt()).fold(0.0, f64::max)
}

fn assert_independent(pair: impl Fn(u64) -> (Word, Word)) {
    let deviations = dependence(pair);
    assert!(deviations < 4.5, "{deviations} standard deviations");
}

fn first_word(seed: u64, source: u8) -> Word {
    ChanceRng::new(seed).next_word(source)
}

#[test]
fn the_measure_catches_a_weak_generator() {
    let weak = |seed: u64, position: u32| {
        Word(Key::new(seed).low.wrapping_add(position).wrapping_mul(0x9e37_79b9) >> 8)
    };
    assert!(dependence(|seed| (weak(seed, 0), weak(seed, 1))) > 100.0);
}

#[test]
fn neighbouring_seeds() {
    assert_independent(|index| (first_word(2 * index, 0), first_word(2 * index + 1, 0)));
    assert_independent(|seed| (first_word(seed, 0), first_word(seed | 1 << 63, 0)));
}

#[test]
fn neighbouring_games() {
    assert_independent(|index| {
        (first_word(game_seed(1, 2 * index), 0), first_word(game_seed(1, 2 * index + 1), 0))
    });
    assert_independent(|number| (first_word(game_seed(1, number), 0), first_word(game_seed(2, number), 0)));
}

#[test]
fn neighbouring_positions() {
    for gap in [1, 2, 3, 4, 8, 16, 55, 89, 144, 256, 1024, 4096] {
        assert_independent(|seed| (Key::new(seed).word(0), Key::new(seed).word(gap)));
    }
    let key = Key::new(1);
    assert_independent(|index| (key.word(2 * index as u32), key.word(2 * index as u32 + 1)));
}

#[test]
fn the_sources_of_one_game() {
    for (first, second) in [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)] {
        assert_independent(|seed| (first_word(seed, first), first_word(seed, second)));
    }
}

#[test]
fn bots_samples_and_the_deck() {
    assert_independent(|seed| (first_word(seed, 0), Key::for_bot(bot_seed(seed, 0), 0).word(0)));
    assert_independent(|seed| (first_word(seed, 0), Stream::new(seed).word()));
}

#[test]
fn a_bounded_draw_is_off_by_less_than_one_part_in_65536() {
    for count in [3_u8, 60, 96, 151, 254, 255] {
        let mut hits = [0_u32; 256];
        (0..1 << 24).for_each(|word| hits[usize::from(Word(word).below(count))] += 1);
        let expected = f64::from(1 << 24) / f64::from(count);
        assert!(
            hits[..count.into()].iter().all(|&hits| (f64::from(hits) / expected - 1.0).abs() < 1.0 / 65536.0)
        );
    }
}
