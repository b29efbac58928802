//! Random games in vector lanes.
//!
//! All lanes deal together, and then take one action at a time, each in whichever turn it has reached. The
//! table is turned so that the seat that acts sits first. What a seat sees or says changes nothing for one
//! that plays at random, so cards have no ids here. No number comes near 255.

mod actions;
mod table;

use fearless_simd::{Level, Simd, dispatch};
use witchcore::game::{Group, GroupRng, LaneJob, Playout, RandomGame, Rules};
use witchcore::util::lanes::{Bytes, Lanewise, Mask, Set};
use witchcore::zip_fields;

use self::table::Table;
use super::board::World;
use super::cards::{BOOK, NUMBERS, SPECIAL};
use super::{DIE, HAND_SIZE, MAX_PLAYERS, MAX_TRICK_ROLLS, MIXES, PairsLeave, ROUNDS, Reason, TricksAndWits};

/// A set of action cards.
type Cards<S> = Set<S, { NUMBERS as usize / 6 }>;

/// In the place of a played card: its turn is over.
const NO_CARD: u8 = u8::MAX;

/// As [`Rules::play_in_lanes`].
pub fn play(
    rules: &TricksAndWits,
    start: &RandomGame<TricksAndWits>,
    level: Level,
    seeds: &dyn Fn(usize) -> u64,
    playouts: &mut [Playout],
) -> bool {
    let is_opening = start.world == rules.start();
    let rounds_played = if is_opening { 0 } else { start.world.public.round };
    if rounds_played == ROUNDS {
        return false;
    }
    let lead_in = (!is_opening).then(|| TricksAndWits { last_round: rounds_played, ..rules.clone() });
    let job = LaneJob { rules, start, lead_in, rounds: rounds_played.into()..ROUNDS.into(), level };
    let tables = Tables::new(rules);
    dispatch!(level, simd => job.play(simd, Games::new(simd, rules, &tables), seeds, playouts));
    true
}

/// The rules as tables that a lane can look up.
struct Tables {
    /// The verbs of each action card, sixteen cards at a time.
    verbs: [[u8; 16]; 3],
    /// The verb on each face.
    die: [u8; 16],
    /// By seat.
    stash_limit: [u8; 16],
    is_alone: [u8; 16],
}

impl Tables {
    fn new(rules: &TricksAndWits) -> Self {
        let table = |entry: &dyn Fn(u8) -> u8| std::array::from_fn(|index| entry(index as u8));
        Self {
            verbs: [0, 16, 32].map(|first| table(&|card| rules.decks.verbs(first + card).bits() as u8)),
            die: table(&|face| rules.die.get(usize::from(face)).map_or(0, |verb| verb.only().bits() as u8)),
            stash_limit: table(&|seat| rules.stash_limit(seat)),
            is_alone: table(&|seat| rules.is_alone(seat).into()),
        }
    }
}

/// The rolls that wait, latest first. Each is its seat with flags, and the rest are 0.
#[derive(Clone, Copy)]
struct Rolls<S: Simd>([Bytes<S>; 16]);

impl<S: Simd> Rolls<S> {
    const SEAT: u8 = 0b11;
    const FOR_PAIR: u8 = 4;
    const FOR_TRICK: u8 = 8;

    #[inline(always)]
    fn push(&mut self, mut roll: Bytes<S>, lanes: Mask<S>) {
        if lanes.any() {
            for entry in &mut self.0 {
                entry.swap(&mut roll, lanes);
            }
        }
    }

    /// The latest roll of each lane, or 0.
    #[inline(always)]
    fn pop(&mut self) -> Bytes<S> {
        let lanes = self.0[0].is_positive();
        let mut roll = Bytes::splat(lanes.simd(), 0);
        if lanes.any() {
            for entry in self.0.iter_mut().rev() {
                entry.swap(&mut roll, lanes);
            }
        }
        roll
    }
}

/// The turn that each lane has reached.
struct Turn<S: Simd> {
    seat: Bytes<S>,
    /// The verbs of the seat's next action and of the one after, or 0.
    actions: [Bytes<S>; 2],
    trick_rolls: Bytes<S>,
}

#[derive(Clone, Copy)]
struct Games<'a, S: Simd> {
    simd: S,
    rules: &'a TricksAndWits,
    tables: &'a Tables,
    table: Table<S>,
    decks: [Cards<S>; 2],
    /// Empty between turns.
    rolls: Rolls<S>,
}

impl<S: Simd> Lanewise<S> for Games<'_, S> {
    zip_fields!(table, decks);
}

impl<S: Simd> Group<S, TricksAndWits> for Games<'_, S> {
    #[inline(always)]
    fn set_lane(&mut self, lane: usize, world: &World) {
        self.table.set_lane(lane, world);
        for (deck, cards) in self.decks.iter_mut().zip(world.secret.decks) {
            deck.set_lane(lane, cards.bits());
        }
    }

    #[inline(always)]
    fn could_overflow(&self) -> Mask<S> {
        Mask::splat(self.simd, false)
    }

    #[inline(always)]
    fn play_round(&mut self, round: u16, lanes: Mask<S>, rng: &mut GroupRng<S>) -> Mask<S> {
        if round == 0 {
            self.table.lay_out(lanes, rng.chance(MIXES));
        }
        let played = self.deal_and_seal(lanes, rng);
        self.take_turns(played, self.rules.shadow[usize::from(round)].only().bits() as u8, lanes, rng);
        self.table.turn_to(Bytes::splat(self.simd, 0));
        lanes & Mask::splat(self.simd, round + 1 < ROUNDS.into())
    }

    #[inline(always)]
    fn endings(&self, _truncated: Mask<S>) -> (Bytes<S>, Bytes<S>) {
        let mut winners = Bytes::splat(self.simd, 0);
        let mut reason = Bytes::splat(self.simd, Reason::NoPrize as u8);
        for (kind, count, prize) in [(BOOK, 1, Reason::Book), (SPECIAL, 2, Reason::Specials)] {
            for seat in 0..self.rules.seating.0 {
                let holds = self.table.count_in_stash(seat, kind).is(count);
                winners.set(holds, self.rules.teammates(seat));
                reason.set(holds, prize as u8);
            }
        }
        (winners, reason)
    }
}

impl<'a, S: Simd> Games<'a, S> {
    #[inline(always)]
    fn new(simd: S, rules: &'a TricksAndWits, tables: &'a Tables) -> Self {
        let (table, rolls) = (Table::new(simd, rules.seating.0), Rolls([Bytes::splat(simd, 0); _]));
        Self { simd, rules, tables, table, decks: [Set::splat(simd, 0); 2], rolls }
    }

    /// Gives the card that each seat plays. Each team's deck and the seats have words of their own, so
    /// a seat may choose before the next one is dealt to.
    #[inline(always)]
    fn deal_and_seal(&mut self, lanes: Mask<S>, rng: &mut GroupRng<S>) -> [Bytes<S>; MAX_PLAYERS] {
        let mut played = [Bytes::splat(self.simd, NO_CARD); MAX_PLAYERS];
        let mut held = [Cards::splat(self.simd, 0); 2];
        for seat in 0..self.rules.seating.0 {
            let team = self.rules.team(seat);
            let (deck, held_before) = (&mut self.decks[team], held[team]);
            for _ in 0..HAND_SIZE {
                let has_run_out = lanes & !deck.lanes();
                if has_run_out.any() {
                    let discards =
                        Cards::splat(self.simd, self.rules.decks.of_team[team].bits()) ^ held[team];
                    *deck = *deck | discards.only_in(has_run_out);
                }
                let card = deck.pick(rng.chance(team as u8), lanes);
                (*deck, held[team]) = (*deck ^ card, held[team] | card);
            }
            played[usize::from(seat)] = (held[team] ^ held_before).pick(&mut rng.bots, lanes).only_member();
        }
        played
    }

    #[inline(always)]
    fn verbs(&self, card: Bytes<S>) -> Bytes<S> {
        let [low, middle, high] = &self.tables.verbs;
        card.has(32).select(card.look_up(high), card.has(16).select(card.look_up(middle), card.look_up(low)))
    }

    /// Plays the round's turns, one action in each lane at a time, so that no lane waits for another's rolls.
    #[inline(always)]
    fn take_turns(
        &mut self,
        mut played: [Bytes<S>; MAX_PLAYERS],
        shadow: u8,
        mut lanes: Mask<S>,
        rng: &mut GroupRng<S>,
    ) {
        let zero = Bytes::splat(self.simd, 0);
        let (mut turn, mut leaving) = (Turn { seat: zero, actions: [zero; 2], trick_rolls: zero }, zero);
        let mut is_over = lanes;
        loop {
            lanes &= !is_over | self.begin_turn(&mut turn, &mut played, shadow, is_over, rng);
            if !lanes.any() {
                return;
            }
            // A roll that waits comes before the seat's own next action.
            let roll = self.rolls.pop();
            let is_for_trick = roll.has(Rolls::<S>::FOR_TRICK) & !turn.trick_rolls.at_least(MAX_TRICK_ROLLS);
            let (rolls, is_own) = (is_for_trick | roll.has(Rolls::<S>::FOR_PAIR), lanes & roll.is(0));
            turn.trick_rolls.increment(is_for_trick);
            let [mut verbs, second] = turn.actions;
            turn.actions = [is_own.select(second, verbs), is_own.select(0, second)];
            if rolls.any() {
                verbs.set(rolls, rng.chance(DIE).below(6, rolls).look_up(&self.tables.die));
            }
            self.table.turn_to(rolls.select(roll & Rolls::<S>::SEAT, turn.seat));
            self.act(verbs, rolls | is_own, rng);

            let is_done = lanes & (self.rolls.0[0] | turn.actions[0]).is(0);
            self.table.remove_pair(is_done.then(leaving));
            self.table.turn_to(turn.seat);
            let pair = self.show_pair(is_done, rng);
            match self.rules.pairs_leave {
                PairsLeave::First => self.table.remove_pair(pair),
                PairsLeave::Last => leaving.set(is_done, pair),
            }
            is_over = is_done & pair.is(0);
        }
    }

    /// In `lanes`, begins the turn of the lowest card still `played`. Gives the lanes that had one.
    #[inline(always)]
    fn begin_turn(
        &self,
        turn: &mut Turn<S>,
        played: &mut [Bytes<S>; MAX_PLAYERS],
        shadow: u8,
        lanes: Mask<S>,
        rng: &mut GroupRng<S>,
    ) -> Mask<S> {
        let card = played[0].min(played[1]).min(played[2]).min(played[3]);
        let lanes = lanes & !card.is(NO_CARD);
        for (seat, played) in (0..).zip(played) {
            let is_next = lanes & played.is(card);
            turn.seat.set(is_next, seat);
            played.set(is_next, NO_CARD);
        }
        let is_alone = turn.seat.look_up(&self.tables.is_alone).is_positive();
        if self.rules.talk {
            self.say(lanes & !is_alone, rng);
        }
        let (mut first, mut second) = (self.verbs(card), is_alone.then(shadow));
        if self.rules.alone != 0 {
            first.swap(&mut second, rng.bots.below(2, lanes & is_alone).is(0));
        }
        turn.actions.swap(&mut [first, second], lanes);
        turn.trick_rolls.set(lanes, 0);
        lanes
    }

    /// A seat may say a kind and point at a card. Only the words that this uses up matter.
    #[inline(always)]
    fn say(&self, lanes: Mask<S>, rng: &mut GroupRng<S>) {
        let speaks = lanes & rng.bots.below(1 + super::cards::KINDS.len() as u8, lanes).is_positive();
        rng.bots.below(1, speaks);
    }

    /// The seat that sits first may show a pair for two rolls. Gives the set of its kind, or else 0.
    #[inline(always)]
    fn show_pair(&mut self, lanes: Mask<S>, rng: &mut GroupRng<S>) -> Bytes<S> {
        let (kind, is_asked) = (self.table.own_pair(), lanes & self.table.own_cards().at_least(2));
        let shows = kind.is_positive() & rng.bots.below(kind.min(1) + 1, is_asked).is(0);
        for _ in 0..2 {
            self.rolls.push(self.table.first() | Rolls::<S>::FOR_PAIR, shows);
        }
        shows.then(kind)
    }
}
