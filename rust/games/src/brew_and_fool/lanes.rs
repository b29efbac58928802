//! Random games in vector lanes.
//!
//! Each round turns the table so that the Royal sits first, and then goes through its phases seat by seat.
//! There are at most 255 cards, so no count outgrows a byte.

use fearless_simd::{Level, Simd, dispatch};
use witchcore::game::{Group, GroupRng, LaneJob, MAX_SEATS, Playout, RandomGame, Rules};
use witchcore::util::lanes::{Bytes, Card, Lanewise, Mask, Pile, Ring, SortedCard, SortedPile};
use witchcore::zip_fields;

use super::board::World;
use super::{
    BrewAndFool, CONJURE, CONJURED, DECK, EMBLEM, Emblem, FINE, POTION_KINDS, POTION_SIZE, Reason, SPOIL,
    STEAL, THEFTS,
};

const INGREDIENTS: usize = super::INGREDIENTS as usize;
const KINDS: usize = super::SABOTAGE as usize;
const OTHERS: usize = MAX_SEATS - 1;
/// The Royal's place at the table.
const ROYAL: u8 = 0;

/// One of the other seats in each lane, or none. Its kind counts clockwise from the caster's left.
type Target<S> = Card<S, OTHERS>;

/// As [`Rules::play_in_lanes`].
pub fn play(
    rules: &BrewAndFool,
    start: &RandomGame<BrewAndFool>,
    level: Level,
    seeds: &dyn Fn(usize) -> u64,
    playouts: &mut [Playout],
) -> bool {
    let (round, is_opening) = (start.world.public.round, start.world == rules.start());
    if round == rules.max_rounds {
        return false;
    }
    let lead_in = (!is_opening).then(|| BrewAndFool { max_rounds: round, ..rules.clone() });
    let job = LaneJob { rules, start, lead_in, rounds: round..rules.max_rounds, level };
    dispatch!(level, simd => job.play(simd, Games::new(simd, rules, is_opening), seeds, playouts));
    true
}

#[derive(Clone, Copy)]
struct Player<S: Simd> {
    hand: SortedPile<S, KINDS>,
    cauldron: SortedPile<S, INGREDIENTS>,
}

impl<S: Simd> Player<S> {
    #[inline(always)]
    fn has_potion(&self) -> Mask<S> {
        let kinds = self.cauldron.distinct::<INGREDIENTS>().size();
        self.cauldron.size().at_least(POTION_SIZE) & kinds.at_least(POTION_KINDS)
    }
}

impl<S: Simd> Lanewise<S> for Player<S> {
    zip_fields!(hand, cauldron);
}

#[derive(Clone, Copy)]
struct Games<'a, S: Simd> {
    simd: S,
    rules: &'a BrewAndFool,
    needs_deal: bool,
    seats: Ring<S, Player<S>, MAX_SEATS>,
    deck: SortedPile<S, KINDS>,
    discards: SortedPile<S, KINDS>,
    playing: Mask<S>,
    /// The set of the seat that has won in this round, if any.
    winners: Bytes<S>,
}

impl<S: Simd> Lanewise<S> for Games<'_, S> {
    zip_fields!(seats, deck, discards);
}

impl<S: Simd> Group<S, BrewAndFool> for Games<'_, S> {
    #[inline(always)]
    fn set_lane(&mut self, lane: usize, World { public: board, secret: hidden }: &World) {
        for seat in 0..self.seats.size() {
            self.seats[seat].hand.set_lane(lane, hidden.hands[usize::from(seat)].to_array());
            self.seats[seat].cauldron.set_lane(lane, board.cauldron(seat).to_array());
        }
        self.deck.set_lane(lane, hidden.deck.counts().to_array());
        self.discards.set_lane(lane, board.discards.to_array());
    }

    #[inline(always)]
    fn could_overflow(&self) -> Mask<S> {
        Mask::splat(self.simd, false)
    }

    #[inline(always)]
    fn play_round(&mut self, round: u16, lanes: Mask<S>, rng: &mut GroupRng<S>) -> Mask<S> {
        (self.playing, self.winners) = (lanes, Bytes::splat(self.simd, 0));
        if std::mem::take(&mut self.needs_deal) {
            self.draw_in_turn(self.rules.hand, rng);
        }
        self.choose_royal(round, rng);
        self.draw_in_turn(self.rules.draws, rng);
        self.play_cards(rng);
        for place in 0..self.seats.size() {
            self.deposit(place, rng);
        }
        self.playing
    }

    #[inline(always)]
    fn endings(&self, truncated: Mask<S>) -> (Bytes<S>, Bytes<S>) {
        let mut most = Bytes::splat(self.simd, 0);
        for place in 0..self.seats.size() {
            let has_won = self.winners.is(self.seats.singleton(place));
            most |= has_won.then(self.seats[place].cauldron.most_of_a_kind());
        }
        let reason =
            most.at_least(self.rules.alike_to_win).select(Reason::SevenOfAKind as u8, Reason::Potion as u8);
        (self.winners, truncated.select(Reason::MaxRounds as u8, reason))
    }
}

impl<'a, S: Simd> Games<'a, S> {
    #[inline(always)]
    fn new(simd: S, rules: &'a BrewAndFool, needs_deal: bool) -> Self {
        let player = Player { hand: SortedPile::empty(simd), cauldron: SortedPile::empty(simd) };
        Self {
            simd,
            rules,
            needs_deal,
            seats: Ring::new(simd, rules.seating.0, player),
            deck: SortedPile::empty(simd),
            discards: SortedPile::empty(simd),
            playing: Mask::splat(simd, false),
            winners: Bytes::splat(simd, 0),
        }
    }

    #[inline(always)]
    fn choose_royal(&mut self, round: u16, rng: &mut GroupRng<S>) {
        let players = self.seats.size();
        let royal = match self.rules.emblem {
            Emblem::Lot => self.playing.then(rng.chance(EMBLEM).below(players, self.playing)),
            Emblem::Rotate => Bytes::splat(self.simd, (round % u16::from(players)) as u8),
        };
        self.seats.turn_to(royal);
        self.win(ROYAL, self.playing & self.seats[ROYAL].has_potion());
    }

    #[inline(always)]
    fn draw_in_turn(&mut self, cards: u8, rng: &mut GroupRng<S>) {
        for place in 0..self.seats.size() {
            self.draw(place, cards, self.playing, rng);
        }
    }

    #[inline(always)]
    fn draw(&mut self, place: u8, cards: u8, lanes: Mask<S>, rng: &mut GroupRng<S>) {
        for _ in 0..cards {
            let has_run_out = lanes & self.deck.size().is(0);
            if has_run_out.any() {
                self.deck.swap(&mut self.discards, has_run_out);
            }
            let card = self.deck.pick(rng.chance(DECK), lanes);
            self.deck.remove(&card);
            self.seats[place].hand.add(&card);
        }
    }

    /// The other seats seal and show their cards, pay any fines, and cast their spells.
    #[inline(always)]
    fn play_cards(&mut self, rng: &mut GroupRng<S>) {
        let mut played = [SortedCard::none(self.simd); MAX_SEATS];
        let mut ingredients = SortedPile::<S, INGREDIENTS>::empty(self.simd);
        let others = self.seats.size() - 1;
        for place in 1..=others {
            let hand = &mut self.seats[place].hand;
            let choices = hand.distinct::<KINDS>();
            // The last choice, which is no card of the hand, is the sabotage.
            let card = choices.nth(rng.bots.below(choices.size() + 1, self.playing));
            hand.remove(&card);
            ingredients.add(&card.among_first::<INGREDIENTS>());
            played[usize::from(place)] = card;
        }
        let all_gave = ingredients.size().is(others);
        self.discards.add_all(&ingredients, all_gave);
        self.seats[ROYAL].hand.add_all(&ingredients, !all_gave);
        let too_few_gave = self.playing & !(ingredients.size() + ingredients.size()).at_least(others);
        for place in 1..=others {
            let gave = played[usize::from(place)].among_first::<INGREDIENTS>().lanes();
            self.pay_fine(place, too_few_gave & !gave, rng);
        }
        for place in 1..=others {
            self.cast(place, &played[usize::from(place)].past_first::<INGREDIENTS>(), rng);
        }
    }

    #[inline(always)]
    fn pay_fine(&mut self, place: u8, lanes: Mask<S>, rng: &mut GroupRng<S>) {
        if !lanes.any() {
            return;
        }
        for _ in 0..FINE {
            let card = self.seats[place].hand.distinct::<KINDS>().pick(&mut rng.bots, lanes);
            self.seats[place].hand.remove(&card);
            self.seats[ROYAL].hand.add(&card);
        }
    }

    /// Scrying shows a hand, which changes nothing for a seat that plays at random.
    #[inline(always)]
    fn cast(&mut self, caster: u8, spell: &SortedCard<S, KINDS>, rng: &mut GroupRng<S>) {
        let (steals, spoils, conjures) = (spell.is(STEAL), spell.is(SPOIL), spell.is(CONJURE));
        if conjures.any() {
            self.draw(caster, CONJURED, conjures, rng);
        }
        if (spell.lanes() & !conjures).any() {
            let target = self.choose_target(caster, spoils, spell.lanes() & !conjures, rng);
            if steals.any() {
                self.steal(caster, &target.only_in(steals), rng);
            }
            if spoils.any() {
                self.spoil(caster, &target.only_in(spoils), rng);
            }
        }
        self.discards.add(spell);
    }

    /// The place of the seat that comes after `place` and `between` others.
    #[inline(always)]
    fn after(&self, place: u8, between: usize) -> u8 {
        self.rules.seating.after(place, between as u8 + 1)
    }

    #[inline(always)]
    fn others(&self) -> usize {
        self.rules.seating.size() - 1
    }

    /// One of the other seats that has something to lose.
    #[inline(always)]
    fn choose_target(&self, caster: u8, spoils: Mask<S>, lanes: Mask<S>, rng: &mut GroupRng<S>) -> Target<S> {
        let mut targets = Pile::<S, OTHERS>::empty(self.simd);
        for other in 0..self.others() {
            let place = self.after(caster, other);
            let Player { hand, cauldron } = &self.seats[place];
            targets.counts[other] = spoils.select(cauldron.size(), hand.size());
        }
        targets.distinct().pick(&mut rng.bots, lanes)
    }

    #[inline(always)]
    fn steal(&mut self, thief: u8, victim: &Target<S>, rng: &mut GroupRng<S>) {
        let mut hand = SortedPile::<S, KINDS>::empty(self.simd);
        for other in 0..self.others() {
            let place = self.after(thief, other);
            hand.set(victim.kinds[other], &self.seats[place].hand);
        }
        let card = hand.pick(rng.chance(THEFTS), victim.lanes);
        for other in 0..self.others() {
            let place = self.after(thief, other);
            self.seats[place].hand.remove(&card.only_in(victim.kinds[other]));
        }
        self.seats[thief].hand.add(&card);
    }

    #[inline(always)]
    fn spoil(&mut self, caster: u8, victim: &Target<S>, rng: &mut GroupRng<S>) {
        let mut cauldron = SortedPile::<S, INGREDIENTS>::empty(self.simd);
        for other in 0..self.others() {
            let place = self.after(caster, other);
            cauldron.set(victim.kinds[other], &self.seats[place].cauldron);
        }
        let card = cauldron.distinct::<INGREDIENTS>().pick(&mut rng.bots, victim.lanes);
        for other in 0..self.others() {
            let place = self.after(caster, other);
            self.seats[place].cauldron.remove(&card.only_in(victim.kinds[other]));
        }
        self.discards.add(&card);
    }

    #[inline(always)]
    fn deposit(&mut self, place: u8, rng: &mut GroupRng<S>) {
        let mut lanes = self.playing;
        for _ in 0..self.rules.deposits {
            let player = &mut self.seats[place];
            let choices = player.hand.distinct::<INGREDIENTS>();
            // The last choice is to skip.
            let card =
                choices.nth(rng.bots.below(choices.size() + 1, lanes & player.hand.size().is_positive()));
            player.hand.remove(&card);
            player.cauldron.add(&card);
            let mut wins = card.lanes() & player.cauldron.most_of_a_kind().at_least(self.rules.alike_to_win);
            if place == ROYAL {
                wins |= card.lanes() & player.has_potion();
            }
            self.win(place, wins);
            lanes = card.lanes() & !wins;
            if !lanes.any() {
                break;
            }
        }
    }

    #[inline(always)]
    fn win(&mut self, place: u8, lanes: Mask<S>) {
        self.winners.set(lanes, self.seats.singleton(place));
        self.playing &= !lanes;
    }
}
