//! Random games in vector lanes.
//!
//! All lanes play a set together. A round turns the table so that its leader sits first, and again for
//! the holder.

mod roles;
mod stacks;
mod table;

use fearless_simd::{Level, Simd, dispatch};
use witchcore::game::{Group, GroupRng, LaneJob, Playout, RandomGame, Rules, WorldOf};
use witchcore::util::lanes::{Bytes, Mask, Pile, Ring, Set};

use self::roles::Round;
use self::stacks::{StackCards, Stacks};
use self::table::{Games, Player, Roles, Spells};
use super::cards::{ROLES, SPELLS};
use super::goods::GOLD;
use super::{BARS, BOOKS, HAND_SIZE, Reason, WitchsBrew};

const ALL_ROLES: u64 = (1 << ROLES) - 1;
const ALL_SPELLS: u64 = (1 << SPELLS) - 1;

/// One role card brings at most a potion of 15 points and its extra vial, or the alchemist's five gold.
const MOST_POINTS_IN_A_SET: u8 = HAND_SIZE * (15 + 1);
const MOST_GOODS_IN_A_SET: u8 = HAND_SIZE * 5;

/// As [`Rules::play_in_lanes`].
pub fn play(
    rules: &WitchsBrew,
    start: &RandomGame<WitchsBrew>,
    level: Level,
    seeds: &dyn Fn(usize) -> u64,
    playouts: &mut [Playout],
) -> bool {
    let is_opening = start.world == rules.start();
    let sets_played = if is_opening { 0 } else { start.world.public.set };
    if sets_played == rules.max_sets {
        return false;
    }
    let cards = StackCards::new(&rules.cards);
    let lead_in = (!is_opening).then(|| WitchsBrew { max_sets: sets_played, ..rules.clone() });
    let job = LaneJob { rules, start, lead_in, rounds: sets_played..rules.max_sets, level };
    dispatch!(level, simd => job.play(simd, Games::new(simd, rules, &cards), seeds, playouts));
    true
}

impl<S: Simd> Group<S, WitchsBrew> for Games<'_, S> {
    #[inline(always)]
    fn set_lane(&mut self, lane: usize, world: &WorldOf<WitchsBrew>) {
        let (board, byte) = (&world.public, |number: u16| u8::try_from(number).unwrap_or(u8::MAX));
        for seat in 0..self.seats.size() {
            let (player, goods) = (&mut self.seats[seat], board.goods(seat));
            player.ingredients.set_lane(lane, [0, 1, 2].map(|color| byte(goods.get(color))));
            player.gold[lane] = byte(goods.get(GOLD));
            player.points[lane] = byte(board.points[usize::from(seat)]);
        }
        self.leader[lane] = board.leader;
        self.stacks.set_lane(lane, board.won, board.ravens);
        [self.piles[0][lane], self.piles[1][lane]] = board.piles.map(byte);
        for (spell, place) in board.book_places.into_iter().enumerate().filter(|&(_, place)| place > 0) {
            self.books[usize::from(place - 1)].set_lane(lane, 1 << spell);
        }
        self.bar_deck.set_lane(lane, board.bar_deck.bits());
    }

    #[inline(always)]
    fn could_overflow(&self) -> Mask<S> {
        let mut lanes = Mask::splat(self.simd, false);
        for place in 0..self.seats.size() {
            lanes |= self.seats[place].points.at_least(u8::MAX - MOST_POINTS_IN_A_SET);
            lanes |= self.seats[place].goods().at_least(u8::MAX - MOST_GOODS_IN_A_SET);
        }
        lanes
    }

    /// What all lanes begin together is a whole set.
    #[inline(always)]
    fn play_round(&mut self, set: u16, lanes: Mask<S>, rng: &mut GroupRng<S>) -> Mask<S> {
        let spell = self.open_book(set, lanes, rng);
        let barred = self.bar(lanes, rng);
        self.pick(barred, lanes, rng);
        let mut leader = Some(self.leader);
        while let Some(place) = leader {
            self.seats.turn_by(place);
            self.lead(spell, rng);
            leader = self.next_leader();
        }
        self.leader = self.seats.first();
        lanes & !self.stacks.ravens.at_least(self.rules.ravens_to_end)
    }

    #[inline(always)]
    fn endings(&self, truncated: Mask<S>) -> (Bytes<S>, Bytes<S>) {
        (self.winners(), truncated.select(Reason::MaxSets as u8, Reason::Ravens as u8))
    }
}

impl<'a, S: Simd> Games<'a, S> {
    #[inline(always)]
    fn new(simd: S, rules: &'a WitchsBrew, cards: &'a StackCards) -> Self {
        let (zero, none) = (Bytes::splat(simd, 0), Set::splat(simd, 0));
        let player =
            Player { hand: none, ingredients: Pile::empty(simd), gold: zero, points: zero, eased: zero };
        Self {
            simd,
            rules,
            seats: Ring::new(simd, rules.seating.0, player),
            leader: zero,
            stacks: Stacks::new(simd, cards),
            piles: [zero; 2],
            books: [none; _],
            bar_deck: none,
        }
    }

    #[inline(always)]
    fn pick(&mut self, barred: Roles<S>, lanes: Mask<S>, rng: &mut GroupRng<S>) {
        let allowed = Set::splat(self.simd, ALL_ROLES) ^ barred;
        self.seats.turn_to(Bytes::splat(self.simd, 0));
        for seat in 0..self.seats.size() {
            let mut free = allowed;
            for _ in 0..HAND_SIZE {
                free = free ^ free.pick(&mut rng.bots, lanes);
            }
            self.seats[seat].hand = allowed ^ free;
        }
    }

    #[inline(always)]
    fn open_book(&mut self, set: u16, lanes: Mask<S>, rng: &mut GroupRng<S>) -> Spells<S> {
        let place = usize::from(set % u16::from(SPELLS));
        if set < SPELLS.into() {
            let mut unseen = Set::splat(self.simd, ALL_SPELLS);
            for &book in &self.books {
                unseen = unseen ^ book;
            }
            self.books[place] = unseen.pick(rng.chance(BOOKS), lanes);
        }
        self.books[place]
    }

    /// Draws the roles that are barred in this set.
    #[inline(always)]
    fn bar(&mut self, lanes: Mask<S>, rng: &mut GroupRng<S>) -> Roles<S> {
        let mut barred = Set::splat(self.simd, 0);
        for _ in 0..self.rules.bars() {
            let role = self.bar_deck.pick(rng.chance(BARS), lanes);
            let rest = self.bar_deck ^ role;
            barred = barred | role;
            self.bar_deck = rest | Set::splat(self.simd, ALL_ROLES).only_in(!rest.lanes());
        }
        barred
    }

    /// A round, which the seat that sits first leads where it has a card. The holder sits first afterwards.
    #[inline(always)]
    fn lead(&mut self, spell: Spells<S>, rng: &mut GroupRng<S>) {
        let role = self.seats[0].hand.pick(&mut rng.bots, Mask::splat(self.simd, true));
        let mut round = Round::new(role, spell, &self.stacks);
        let mut holder = Bytes::splat(self.simd, 0);
        for place in 0..self.seats.size() {
            let player = &mut self.seats[place];
            let shown = player.hand & role;
            (player.hand, player.eased) = (player.hand ^ shown, Bytes::splat(self.simd, 0));
            if place > 0 && shown.lanes().any() {
                let answer = rng.bots.below(2, shown.lanes());
                let (claims, takes_favor) = (answer.is(0), answer.is(1));
                holder.set(claims, place);
                self.use_role::<false>(place, &mut round, takes_favor, rng);
            }
        }
        self.seats.turn_by(holder);
        self.use_role::<true>(0, &mut round, role.lanes(), rng);
    }

    /// The first place whose seat has a card, or 0 where none has. `None` once that is so in all lanes.
    #[inline(always)]
    fn next_leader(&self) -> Option<Bytes<S>> {
        let (mut leader, mut goes_on) = (Bytes::splat(self.simd, 0), Mask::splat(self.simd, false));
        for place in (0..self.seats.size()).rev() {
            let has_card = self.seats[place].hand.lanes();
            leader.set(has_card, place);
            goes_on |= has_card;
        }
        goes_on.any().then_some(leader)
    }

    /// The seats with the most points, and among them those with the most goods.
    #[inline(always)]
    fn winners(&self) -> Bytes<S> {
        let zero = Bytes::splat(self.simd, 0);
        let (mut most_points, mut most_goods, mut winners) = (zero, zero, zero);
        for place in 0..self.seats.size() {
            most_points = most_points.max(self.seats[place].points);
        }
        for place in 0..self.seats.size() {
            let player = &self.seats[place];
            most_goods = most_goods.max(player.points.is(most_points).then(player.goods()));
        }
        for place in 0..self.seats.size() {
            let player = &self.seats[place];
            let is_best = player.points.is(most_points) & player.goods().is(most_goods);
            winners |= is_best.then(self.seats.singleton(place));
        }
        winners
    }
}
