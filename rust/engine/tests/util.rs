//! The bit tricks against plain loops.

use std::collections::BTreeSet;
use std::hash::BuildHasher;

use fearless_simd::dispatch;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rustc_hash::FxBuildHasher;
use witchcore::game::{Choices, Seating};
use witchcore::util::bits::{BitSet, IdSet, members, next_after};
use witchcore::util::counts::Counts;
use witchcore::util::cpu::{Cpu, Portable, instruction_sets};
use witchcore::util::totals::Totals;

/// Sixteen counts of at most 255 cards in all, often with one very large.
fn pile() -> impl Strategy<Value = [u8; 16]> {
    prop::collection::vec((0..16_usize, prop_oneof![1..4_u8, 1..=255_u8]), 0..12).prop_map(|additions| {
        let (mut counts, mut room) = ([0; 16], 255);
        for (kind, cards) in additions {
            counts[kind] += cards.min(room);
            room -= cards.min(room);
        }
        counts
    })
}

fn check_counts<const WORDS: usize>(plain: &[u8]) -> Counts<WORDS> {
    let counts = Counts::<WORDS>::from_fn(plain.len() as u8, |kind| plain[usize::from(kind)]);
    let cards: Vec<u8> = (0..).zip(plain).flat_map(|(kind, &count)| vec![kind; count.into()]).collect();
    assert_eq!((0..counts.total()).map(|rank| counts.nth(rank)).collect::<Vec<_>>(), cards);
    assert_eq!(counts.kinds().bits(), cards.iter().fold(0, |kinds, kind| kinds | 1 << kind));
    for (kind, count) in (0..).zip(plain) {
        assert_eq!(counts.one_fewer_of_each().get(kind), count.saturating_sub(1));
        assert_eq!(counts.without(kind).total(), counts.total() - count.min(&1));
    }
    counts
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn piles_match_a_list_of_cards(plain in pile()) {
        check_counts::<1>(&plain[..8]);
        let counts = check_counts::<2>(&plain);
        let totals = Totals::from(counts);
        prop_assert_eq!(totals.counts(), counts);
        for kind in counts.kinds().iter() {
            let mut smaller = totals;
            smaller.remove_unchecked(kind);
            prop_assert_eq!(smaller.counts(), counts - Counts::one(kind));
        }
    }

    #[test]
    fn a_pile_covers_another_kind_by_kind(whole in pile(), part in pile()) {
        let [first, second] = [whole, part].map(|plain| Counts::<2>::from_fn(16, |kind| plain[usize::from(kind)]));
        prop_assert_eq!(first.covers(second), whole.iter().zip(part).all(|(&has, needs)| has >= needs));
        prop_assert!(first.covers(first.one_fewer_of_each()));
    }

    #[test]
    fn bit_sets_agree_with_tree_sets(first: u16, second: u16) {
        let [a, b] = [first, second].map(BitSet::<(), u16>::from_bits);
        let plain = |set: BitSet<(), u16>| (0..16).filter(|&member| set.contains(member)).collect::<BTreeSet<_>>();
        let (x, y) = (&plain(a), &plain(b));
        prop_assert_eq!([a | b, a & b, a ^ b, a - b].map(plain), [x | y, x & y, x ^ y, x - y]);
        prop_assert_eq!((a.is_subset(b), a.intersects(b)), (x.is_subset(y), !x.is_disjoint(y)));
        prop_assert_eq!((usize::from(a.len()), a.first()), (x.len(), x.first().copied()));
        prop_assert_eq!(a.iter().collect::<BitSet<(), u16>>(), a);
    }

    #[test]
    fn every_member_of_a_list_of_bit_sets_counts_in_its_hash(bits in prop::collection::vec(any::<u16>(), 1..70)) {
        let sets: Vec<_> = bits.into_iter().map(BitSet::<(), u16>::from_bits).collect();
        for (index, member) in (0..sets.len()).zip((0..16).cycle()) {
            let mut changed = sets.clone();
            changed[index] = sets[index] ^ BitSet::<(), u16>::only(member);
            prop_assert_ne!(FxBuildHasher.hash_one(&changed), FxBuildHasher.hash_one(&sets));
        }
    }

    #[test]
    fn the_nth_member_is_the_nth_in_order(set: u64, thinning: u64) {
        for set in [set, set & thinning, set | thinning] {
            for (rank, member) in (0..).zip(members(set)) {
                prop_assert_eq!(Portable.nth_member(set, rank), member);
                #[cfg(target_arch = "x86_64")]
                if let Some(cpu) = fearless_simd::Level::new().as_avx2() {
                    prop_assert_eq!(cpu.nth_member(set, rank), member);
                }
            }
        }
    }

    #[test]
    fn the_next_member_wraps_around(set in 1..=u64::MAX, index in 0..63_u8) {
        let expected = members(set).find(|&member| member > index).or(members(set).next());
        prop_assert_eq!(Some(next_after(set, index)), expected);
    }

    #[test]
    fn id_sets_agree_with_their_members(offsets: u32, first in 0..160_u8, slack in 0..40_usize) {
        let set = IdSet::shifted(offsets.into(), first);
        let ids: Vec<u8> = members(offsets.into()).map(|offset| first + offset).collect();
        prop_assert_eq!(&set.iter().collect::<Vec<_>>(), &ids);
        prop_assert_eq!(&(0..set.count()).map(|rank| set.nth(rank, Portable)).collect::<Vec<_>>(), &ids);
        prop_assert_eq!(set.window(first), u64::from(offsets));
        let count = usize::from(first) + 32;
        for (_, level) in instruction_sets() {
            let mut mask = vec![true; count + slack];
            dispatch!(level, simd => set.write_mask(simd, count, &mut mask));
            let flagged: Vec<u8> = (0..).zip(&mask[..count]).filter_map(|(id, &flag)| flag.then_some(id)).collect();
            prop_assert_eq!(&flagged, &ids);
        }
    }
}

#[test]
fn seats_count_around_the_table() {
    for players in 2..=6 {
        let seating = Seating(players);
        for (from, places) in (0..players).flat_map(|from| (0..players).map(move |places| (from, places))) {
            let to = (from + places) % players;
            assert_eq!((seating.after(from, places), seating.distance(from, to)), (to, places));
            assert_eq!(seating.turned(0b101 << (3 * to), 3, from), 0b101 << (3 * places));
        }
    }
}
