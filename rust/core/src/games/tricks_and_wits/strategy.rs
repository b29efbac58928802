//! How to play Tricks & Wits well: find the book and the specials, and move them toward your team.

use super::board::{Board, Phase};
use super::cards::{BOOK, SPECIAL, Verb, pieces};
use super::memory::Memory;
use super::places::{CENTER, Slot, stash};
use super::{ROUNDS, TricksAndWits, action};
use crate::game::{Seat, Sight, Strategy, best_of};
use crate::util::bits::{IdSet, below, has, lowest, members, size, spread};
use crate::util::rng::Word;

/// What a special is worth beside the book's 1: a single one, and the second for one stash.
const SINGLE_SPECIAL: f32 = 0.3;
const SECOND_SPECIAL: f32 = 1.3;

/// One seat's estimate of the cards.
struct Appraisal<'a> {
    rules: &'a TricksAndWits,
    board: &'a Board,
    memory: &'a Memory,
    seat: Seat,
    /// What each card is expected to be worth.
    worth: [f32; 16],
    own: u64,
    rivals: u64,
}

impl<'a> Appraisal<'a> {
    #[inline]
    fn new(
        rules: &'a TricksAndWits,
        Sight { seat, public: board, memory }: Sight<'a, TricksAndWits>,
    ) -> Self {
        let own = board.places.slots(stash(seat));
        let own_cards = board.places.cards(own);
        let [book, first, second] = [0, 1, 2].map(|piece| u64::from(memory.whereabouts[piece]));
        let prize = |other: u64| if other & !own_cards == 0 { SECOND_SPECIAL } else { SINGLE_SPECIAL };
        debug_assert_eq!((pieces(BOOK), pieces(SPECIAL)), (0..1, 1..3));
        let mut worth = [0.0; 16];
        for (cards, prize) in [(book, 1.0), (first, prize(second)), (second, prize(first))] {
            let share = prize / f32::from(size(cards));
            worth
                .iter_mut()
                .zip(spread::<16>(cards))
                .for_each(|(worth, flag)| *worth += share * f32::from(flag));
        }
        let rival_seats = rules.ring.all() & !rules.teammates(seat);
        let rivals =
            members(rival_seats.into()).fold(0, |slots, rival| slots | board.places.slots(stash(rival)));
        Self { rules, board, memory, seat, worth, own, rivals }
    }

    #[inline]
    fn worth(&self, slot: Slot) -> f32 {
        self.worth[usize::from(self.board.places.card(slot))]
    }

    /// How much of a card's worth counts for this seat's team where it lies.
    #[inline]
    fn hold(&self, slot: Slot) -> f32 {
        let flag = |slots: u64| f32::from(u8::from(has(slots, slot)));
        0.9 * flag(!CENTER) + 0.1 * flag(self.own) - 1.9 * flag(self.rivals)
    }

    /// What choosing a slot first is worth for a verb.
    #[inline]
    fn appeal(&self, verb: Verb, slot: Slot) -> f32 {
        let worth = self.worth(slot);
        match verb {
            // A token on a worthless card wastes a Witch's action.
            Verb::Mark => 0.1 - worth,
            Verb::Peek | Verb::Reveal
                if self.memory.kinds(self.board.places.card(slot)).is_power_of_two() =>
            {
                0.0
            }
            Verb::Peek => worth.min(0.5) * (1.5 - 0.2 * self.hold(slot)),
            Verb::Reveal => worth.min(0.5) * 0.5,
            Verb::Push => -worth * self.hold(slot),
            Verb::Swap => worth * (1.0 - self.hold(slot)),
            Verb::Take | Verb::Shuffle => worth,
        }
    }

    fn cheapest_own(&self) -> f32 {
        members(self.own).map(|slot| self.worth(slot)).reduce(f32::min).unwrap_or(0.0)
    }

    /// What an action with `verb` is worth now. Skipping is worth 0.
    fn gain(&self, verb: Verb) -> f32 {
        let slots =
            if verb == Verb::Shuffle { self.own } else { self.rules.slots_for(self.board, self.seat, verb) };
        let best = members(slots).map(|slot| self.appeal(verb, slot)).fold(-1.0, f32::max);
        match verb {
            Verb::Shuffle => 0.2 * best,
            Verb::Peek | Verb::Reveal if self.board.round == ROUNDS && self.board.second_action == 0 => {
                0.01 * best
            }
            Verb::Swap if self.own == 0 => 0.5 * best,
            Verb::Swap => best - self.cheapest_own(),
            Verb::Take if size(self.own) == self.rules.stash_limit(self.seat) => best - self.cheapest_own(),
            Verb::Take => best + 0.05,
            _ => best,
        }
    }

    fn best_slot(&self, legal: &IdSet, luck: Word, score: impl Fn(Slot) -> f32) -> u8 {
        let score = |choice| score(self.rules.absolute(choice, self.seat)) + 0.001 * luck.fraction(choice);
        action::SLOT + best_of(legal.window(action::SLOT), score)
    }

    fn best_verb(&self, legal: &IdSet) -> u8 {
        action::VERB
            + best_of(legal.window(action::VERB) & below(8), |verb| {
                Verb::new(verb).map_or(1e-4, |verb| self.gain(verb))
            })
    }

    /// Prefers a strong verb, and then a late turn, which leaves rivals less time to answer.
    fn best_card(&self, hand: u64) -> u8 {
        let offered = members(hand).fold(0, |verbs, card| verbs | u64::from(self.rules.cards.verbs(card)));
        let mut gains = [0.0; 8];
        for verb in members(offered & self.rules.possible_verbs(self.board, self.seat)) {
            gains[usize::from(verb)] = Verb::new(verb).map_or(0.0, |verb| self.gain(verb));
        }
        let strongest = |card| {
            members(self.rules.cards.verbs(card).into())
                .map(|verb| gains[usize::from(verb)])
                .fold(0.0, f32::max)
        };
        action::PLAY + best_of(hand, |card| strongest(card) + 0.003 * f32::from(card))
    }
}

impl Strategy for TricksAndWits {
    fn heuristic(&self, sight: Sight<Self>, legal: &IdSet, luck: Word) -> u8 {
        let (board, appraisal) = (sight.public, || Appraisal::new(self, sight));
        match board.phase {
            Phase::Play => appraisal().best_card(legal.window(action::PLAY)),
            Phase::Verb(_) => appraisal().best_verb(legal),
            Phase::Slot(verb) => {
                let appraisal = appraisal();
                appraisal.best_slot(legal, luck, |slot| appraisal.appeal(verb, slot))
            }
            Phase::SecondSlot(first) => {
                let appraisal = appraisal();
                let (worth, hold) = (appraisal.worth(first), appraisal.hold(first));
                appraisal.best_slot(legal, luck, |slot| {
                    (worth - appraisal.worth(slot)) * (appraisal.hold(slot) - hold)
                })
            }
            Phase::PutBack | Phase::Point(_) => {
                let appraisal = appraisal();
                appraisal.best_slot(legal, luck, |slot| -appraisal.worth(slot))
            }
            // Look before you move a card.
            Phase::Order => {
                action::SHADOW_FIRST
                    + u8::from(!matches!(
                        self.shadow[usize::from(board.round - 1)],
                        Verb::Peek | Verb::Reveal
                    ))
            }
            // A pushed card hides best in a long row.
            Phase::Row(..) => {
                action::ROW
                    + best_of(legal.window(action::ROW), |row| {
                        f32::from(board.places.len(row)) + luck.fraction(row)
                    })
            }
            Phase::Side(_) => action::LEFT + luck.below(2),
            Phase::Pair => action::PAIR + lowest(legal.window(action::PAIR)),
            _ => action::SKIP,
        }
    }
}
