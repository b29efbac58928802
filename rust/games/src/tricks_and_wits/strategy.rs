//! How to play Tricks & Wits well: find the book and the specials, and move them toward your team.
//!
//! Search runs this at every step of a rollout, so it reasons on sets of cards and never card by card.

use std::hint::select_unpredictable;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i32x8, mask32x8};
use witchcore::game::{Choices, InfoState, MAX_SEATS, Seat, Strategy, best_of};
use witchcore::util::bits::{IdSet, IndexUnchecked, lowest};
use witchcore::util::cpu::{level, with_cpu};
use witchcore::util::rng::Word;

use super::board::{Board, Phase, World};
use super::cards::{ActionCards, BOOK, CARDS, SPECIAL, VERBS, Verb, Verbs};
use super::memory::Memory;
use super::places::{Cards, Rows, Slots, relative};
use super::rules::stash_kinds;
use super::{ROUNDS, TricksAndWits, action};

/// What the book is worth, a single special, and the second special for one stash.
const BOOK_WORTH: i32 = 1000;
static BOOK_SHARES: Shares = shares(BOOK_WORTH);
static SINGLE_SPECIAL: Shares = shares(300);
static SECOND_SPECIAL: Shares = shares(1300);

/// A prize divided by each number of cards that it may be among. Looking it up is quicker than dividing.
type Shares = [i32; 16];

const fn shares(prize: i32) -> Shares {
    let (mut shares, mut cards) = ([prize; _], 2);
    while cards < shares.len() {
        shares[cards] /= cards as i32;
        cards += 1;
    }
    shares
}

/// For each round that has been played, how likely a prize is to stay where it is to the end, and
/// what it is worth to know where the book is.
const STAYS: [f32; ROUNDS as usize] = [0.0, 0.15, 0.2, 0.27, 0.37, 0.55];
const KNOWING: [f32; ROUNDS as usize] = [0.0, 0.2, 0.22, 0.25, 0.28, 0.3];

const ALL: Cards = Cards::below(CARDS as u8);
const NONE: Cards = Cards::EMPTY;

/// Some cards, and what each of them is expected to be worth.
#[derive(Clone, Copy)]
struct Lot {
    worth: i32,
    cards: Cards,
}

/// One seat's estimate of the cards, as sets of cards.
struct Appraisal {
    /// Where the book and each special may be, the most telling first.
    prizes: [Lot; 3],
    own: Cards,
    rivals: Cards,
    center: Cards,
    unknown: Cards,
    /// The cards whose token binds this seat.
    binding: Cards,
    is_full: bool,
    is_last_chance: bool,
}

impl Appraisal {
    #[inline(always)]
    fn new(
        rules: &TricksAndWits,
        InfoState { seat, public: board, memory }: InfoState<TricksAndWits>,
    ) -> Self {
        let places = &board.places;
        let stashed = places.stashed(0) | places.stashed(1) | places.stashed(2) | places.stashed(3);
        let (own, kids) = (places.stashed(seat), places.stashed(0) | places.stashed(rules.kids - 1));
        let rivals = select_unpredictable(rules.is_witch(seat), kids, stashed - kids);
        let [book, first, second] = [0, 1, 2].map(|piece| memory.whereabouts[piece].resize::<u64>());
        let lot = |cards: Cards, shares: &Shares| Lot { worth: shares.at_unchecked(cards.len()), cards };
        let special =
            |other: Cards| select_unpredictable(other.is_subset(own), &SECOND_SPECIAL, &SINGLE_SPECIAL);
        let mut prizes = [lot(book, &BOOK_SHARES), lot(first, special(second)), lot(second, special(first))];
        // A sorting network, which needs no branch.
        for (a, b) in [(0, 1), (1, 2), (0, 1)] {
            let (pair, swapped) = ((prizes[a], prizes[b]), (prizes[b], prizes[a]));
            (prizes[a], prizes[b]) = select_unpredictable(pair.0.worth < pair.1.worth, swapped, pair);
        }
        // A removed card is known to be worthless, so counting it in the center does no harm.
        let center = ALL - stashed;
        Self {
            prizes,
            own,
            rivals,
            center,
            unknown: prizes.iter().fold(NONE, |cards, prize| {
                cards | select_unpredictable(prize.cards.is_single(), NONE, prize.cards)
            }),
            binding: places.cards(places.marked.kept_if(rules.is_witch(seat))),
            is_full: own.len() == rules.stash_limit(seat),
            is_last_chance: (board.round == ROUNDS) & board.second_action.is_empty(),
        }
    }

    /// The most valuable of `cards`.
    #[inline(always)]
    fn dearest(&self, cards: Cards) -> Lot {
        let mut lot = Lot { worth: 0, cards };
        for prize in self.prizes {
            let better = Lot { worth: lot.worth + prize.worth, cards: lot.cards & prize.cards };
            lot = select_unpredictable(!better.cards.is_empty(), better, lot);
        }
        lot
    }

    /// The least valuable of `cards`.
    #[inline(always)]
    fn cheapest(&self, cards: Cards) -> Lot {
        let mut lot = Lot { worth: 0, cards };
        for prize in self.prizes {
            let worth = lot.worth + select_unpredictable(lot.cards.is_empty(), 0, prize.worth);
            lot = select_unpredictable(
                !lot.cards.is_subset(prize.cards),
                Lot { cards: lot.cards - prize.cards, ..lot },
                Lot { worth, ..lot },
            );
        }
        lot
    }

    /// For each verb, the cards to choose first and what the action is then worth. Skipping is worth 0.
    #[inline(always)]
    fn plan(&self, verb: Verb) -> Lot {
        let within = |cards: Cards| select_unpredictable(cards.intersects(self.binding), self.binding, ALL);
        let given_up = self.cheapest(self.own).worth;
        let with = |lot: Lot, worth: i32| Lot { worth, ..lot };
        match verb {
            // A token on a worthless card wastes a Witch's action.
            Verb::Mark => with(self.cheapest(self.center), 100),
            Verb::Peek | Verb::Reveal => {
                let lot = self.dearest(self.unknown & within(ALL));
                let worth = lot.worth.min(BOOK_WORTH / 2) * if verb == Verb::Peek { 3 } else { 1 };
                with(lot, worth >> select_unpredictable(self.is_last_chance, 7, 1))
            }
            Verb::Shuffle => Lot { worth: self.dearest(self.own).worth / 4, cards: NONE },
            Verb::Push => self.dearest(self.rivals & within(ALL - self.center)),
            Verb::Swap => {
                let (stolen, found) =
                    (self.dearest(self.rivals & within(ALL)), self.dearest(self.center & within(ALL)));
                let lot = select_unpredictable(
                    2 * stolen.worth >= found.worth,
                    with(stolen, 2 * stolen.worth),
                    found,
                );
                with(lot, select_unpredictable(self.own.is_empty(), stolen.worth, lot.worth - given_up))
            }
            Verb::Take => {
                let lot = self.dearest(self.center & within(self.center));
                with(lot, lot.worth + select_unpredictable(self.is_full, -given_up, 50))
            }
        }
    }

    /// The best of some verbs, as a sort key: 8 times its worth plus its index, so that `/ 8` and `% 8` take it
    /// apart. With none worth anything, the index is that of `skip`.
    #[inline(always)]
    fn best_verb(gains: [i32; 8], verbs: Verbs) -> i32 {
        dispatch!(Level::baseline(), simd => {
            let (indices, skip) = (i32x8::simd_from(simd, [0, 1, 2, 3, 4, 5, 6, 7]), i32::from(VERBS));
            let keys = (i32x8::simd_from(simd, gains) << 3) + indices;
            mask32x8::from_bitmask(simd, verbs.bits()).select(keys, i32x8::splat(simd, skip)).reduce_max()
        })
    }

    /// What each verb is worth, and then `skip`.
    #[inline(always)]
    fn gains(&self) -> [i32; 8] {
        use Verb::*;
        [
            self.plan(Mark).worth,
            self.plan(Peek).worth,
            self.plan(Reveal).worth,
            self.plan(Shuffle).worth,
            self.plan(Push).worth,
            self.plan(Swap).worth,
            self.plan(Take).worth,
            0,
        ]
    }

    /// What to exchange for a card: one of this seat's worst, or if the card is its own, the best other.
    #[inline(always)]
    fn partner(&self, card: Cards) -> Cards {
        let team = ALL - self.center - self.rivals;
        if card.intersects(team) {
            return self.dearest((self.center | self.rivals) - card).cards;
        }
        let best_place = [self.own, team, self.center].into_iter().find(|&cards| !cards.is_subset(card));
        self.cheapest(best_place.unwrap_or(NONE) - card).cards
    }
}

impl TricksAndWits {
    /// The action that chooses one of `cards` at random, or any legal slot if none of them is legal.
    #[inline(always)]
    fn choose_card(
        &self,
        InfoState { seat, public: board, .. }: InfoState<Self>,
        legal: &IdSet,
        cards: Cards,
        rng: Word,
    ) -> u8 {
        let (legal, wanted) = (
            Slots::from_bits(legal.window(action::SLOT)),
            relative(self.seating, board.places.holding(cards), seat),
        );
        let slots = if legal.intersects(wanted) { legal & wanted } else { legal };
        action::SLOT + with_cpu!(level(), cpu => slots.pick(rng, cpu))
    }
}

impl Strategy for TricksAndWits {
    #[inline(always)]
    fn heuristic(&self, info_state: InfoState<Self>, legal: &IdSet, rng: Word) -> u8 {
        let board = info_state.public;
        let cards = match board.phase {
            Phase::Slot => Appraisal::new(self, info_state).plan(board.verb()).cards,
            Phase::SecondSlot => Appraisal::new(self, info_state).partner(board.places.cards(board.chosen)),
            Phase::PutBack | Phase::Point(_) => {
                let appraisal = Appraisal::new(self, info_state);
                appraisal.cheapest(appraisal.own).cards
            }
            Phase::Verb => {
                let gains = Appraisal::new(self, info_state).gains();
                return action::VERB
                    + Appraisal::best_verb(gains, legal.group(action::VERB, VERBS)) as u8 % 8;
            }
            // A strong verb comes first, and then a late turn, which leaves rivals less time to answer.
            Phase::Play => {
                let gains = Appraisal::new(self, info_state).gains();
                let possible = self.possible_verbs(board, info_state.seat);
                // As in `best_verb`, a sort key. Ties go to the lowest card.
                let mut best = 0;
                for card in ActionCards::from_bits(legal.window(action::PLAY)).iter() {
                    let strength = Appraisal::best_verb(gains, self.decks.verbs(card) & possible) / 8;
                    best = best.max((strength + 3 * i32::from(card)) << 8 | i32::from(!card));
                }
                return action::PLAY + !(best as u8);
            }
            // Look before you move a card.
            Phase::Order => {
                return action::SHADOW_FIRST
                    + u8::from(!matches!(
                        self.shadow[usize::from(board.round - 1)],
                        Verb::Peek | Verb::Reveal
                    ));
            }
            // A pushed card hides best in a long row.
            Phase::Row => {
                return action::ROW
                    + best_of(Rows::from_bits(legal.window(action::ROW)), |row| {
                        f32::from(board.places.len(row)) + rng.fraction(row)
                    });
            }
            Phase::Side => return action::LEFT + rng.below(2),
            Phase::Pair => return action::PAIR + lowest(legal.window(action::PAIR)),
            _ => return action::SKIP,
        };
        self.choose_card(info_state, legal, cards, rng)
    }

    /// Cards change hands so often that later rounds are mostly noise, so a rollout ends with its round.
    #[inline(always)]
    fn estimate(&self, root: &Board, world: &World, memories: &[Memory]) -> Option<[f32; MAX_SEATS]> {
        if world.public.round == root.round {
            return None;
        }
        let (mut held, mut knowing) = ([0.0_f32; 2], [0.0_f32; 2]);
        for seat in 0..self.seating.0 {
            let (kinds, team) = (stash_kinds(world, seat), self.team(seat));
            held[team] += f32::from(kinds.get(BOOK)) + [0.0, 0.15, 1.5][usize::from(kinds.get(SPECIAL))];
            knowing[team] =
                knowing[team].max(1.0 / f32::from(memories[usize::from(seat)].whereabouts[0].len()));
        }
        let played = usize::from(root.round);
        let for_kids = STAYS[played] * (held[0] - held[1]) + KNOWING[played] * (knowing[0] - knowing[1]);
        let shares = [for_kids / f32::from(self.kids), -for_kids / f32::from(self.seating.0 - self.kids)];
        Some(std::array::from_fn(|seat| shares[self.team(seat as Seat)]))
    }
}
