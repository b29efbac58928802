//! The full actions, favors and spells.

use fearless_simd::Simd;
use witchcore::game::GroupRng;
use witchcore::util::lanes::{Bytes, Card, Mask, Pile};

use super::super::cards::{METALS, Role, STACKS, Spell};
use super::stacks::{COLORS, Stack, Stacks, Top};
use super::table::{Games, Player, Roles, Spells};

/// The holder's place at the table while it uses the full action.
const HOLDER: u8 = 0;
/// The gold that a cauldron costs on top when it is won as a favor.
const SURCHARGE: u8 = 2;

/// Each lane's role, and what it may win.
pub struct Round<S: Simd> {
    role: Roles<S>,
    /// This set's, where the role is the warlock.
    spell: Spells<S>,
    stack: Stack<S>,
    top: Top<S>,
}

impl<S: Simd> Round<S> {
    #[inline(always)]
    pub fn new(role: Roles<S>, spell: Spells<S>, stacks: &Stacks<S>) -> Self {
        let spell = spell.only_in(role.has(Role::Warlock as u8));
        let stack = Card::new([
            role.has(Role::Wizard as u8) | spell.has(Spell::Magus as u8),
            role.has(Role::Witch as u8) | spell.has(Spell::Strix as u8),
            role.has(Role::Druid as u8) | spell.has(Spell::Sanatio as u8),
            role.has(Role::Cutpurse as u8),
            role.has(Role::BeggingMonk as u8),
        ]);
        Self { role, spell, stack, top: stacks.top(&stack) }
    }

    #[inline(always)]
    fn is(&self, role: Role) -> Mask<S> {
        self.role.has(role as u8)
    }

    #[inline(always)]
    fn casts(&self, spell: Spell) -> Mask<S> {
        self.spell.has(spell as u8)
    }

    /// The color that the role gathers.
    #[inline(always)]
    fn gathered(&self) -> Card<S, COLORS> {
        Card::new([self.is(Role::WolfKeeper), self.is(Role::SnakeHunter), self.is(Role::HerbCollector)])
    }

    /// The color that the spell turns into vials.
    #[inline(always)]
    fn transformed(&self) -> Card<S, COLORS> {
        Card::new([self.casts(Spell::Lupus), self.casts(Spell::Serpens), self.casts(Spell::Herba)])
    }

    #[inline(always)]
    fn brews(&self) -> Mask<S> {
        self.is(Role::Wizard) | self.is(Role::Witch) | self.is(Role::Druid)
    }

    /// Whether the spell wins a cauldron for any colors.
    #[inline(always)]
    fn conjures(&self) -> Mask<S> {
        self.stack.lanes & self.is(Role::Warlock)
    }

    #[inline(always)]
    fn collects(&self) -> Mask<S> {
        self.is(Role::Cutpurse) | self.is(Role::BeggingMonk)
    }
}

impl<S: Simd> Games<'_, S> {
    /// In `lanes`, the seat at `place` may use the full action or the favor, if it meets the condition.
    #[inline(always)]
    pub(super) fn use_role<const FULL: bool>(
        &mut self,
        place: u8,
        round: &mut Round<S>,
        lanes: Mask<S>,
        rng: &mut GroupRng<S>,
    ) {
        let uses = rng.bots.below(2, lanes & self.can_use::<FULL>(&self.seats[place], round)).is(0);
        if !uses.any() {
            return;
        }
        let (player, three_or_one) = (&mut self.seats[place], if FULL { 3 } else { 1 });
        for _ in 0..three_or_one {
            player.ingredients.add(&round.gathered().only_in(uses));
        }
        let (tells_fortune, assists) =
            (uses & round.is(Role::FortuneTeller), uses & round.is(Role::Assistant));
        player.gold.decrement(tells_fortune | assists);
        player.points += tells_fortune.then(if FULL { 2 } else { 1 });
        let transmutes = uses & round.is(Role::Alchemist);
        player.gold += transmutes.then(if FULL { 5 } else { 2 });
        let (mut takes, mut due) = (assists, transmutes.then(1));
        if FULL {
            let transformed = round.transformed().only_in(uses);
            player.ingredients.remove(&transformed);
            player.points += transformed.lanes.then(2);
            takes |= uses & round.casts(Spell::Copia);
            due |= (uses & round.conjures()).then(round.top.cost.size);
        } else {
            player.gold.increment(uses & round.is(Role::Warlock));
            player.eased.increment(uses & round.collects());
        }
        player.take(three_or_one, takes, rng);
        player.pay(due, rng);
        self.brew::<FULL>(place, round, uses, rng);
        if FULL {
            self.buy(uses & round.casts(Spell::Optio), rng);
            self.collect(round, uses & round.collects(), rng);
        }
    }

    #[inline(always)]
    fn can_use<const FULL: bool>(&self, player: &Player<S>, round: &Round<S>) -> Mask<S> {
        let Player { ingredients, gold, .. } = player;
        let can_brew = ingredients.covers(&round.top.cost) & gold.at_least(if FULL { 0 } else { SURCHARGE });
        round.gathered().lanes
            | round.is(Role::Alchemist) & ingredients.size.is_positive()
            | (round.is(Role::FortuneTeller) | round.is(Role::Assistant)) & gold.is_positive()
            | (round.brews() & can_brew | round.collects()) & round.top.exists
            | if FULL { self.can_cast(player, round) } else { round.is(Role::Warlock) }
    }

    #[inline(always)]
    fn can_cast(&self, player: &Player<S>, round: &Round<S>) -> Mask<S> {
        let mut lanes = round.casts(Spell::Copia)
            | round.transformed().look_up(&player.ingredients.counts).is_positive()
            | round.conjures() & round.top.exists & player.ingredients.size.at_least(round.top.cost.size);
        if round.casts(Spell::Optio).any() {
            lanes |= round.casts(Spell::Optio) & self.affordable(player).size.is_positive();
        }
        lanes
    }

    /// One card for each stack whose top cauldron `player` can pay for.
    #[inline(always)]
    fn affordable(&self, player: &Player<S>) -> Pile<S, STACKS> {
        let mut stacks = Pile::empty(self.simd);
        for metal in 0..METALS.len() as u8 {
            let stack = Stack::of_kind(Bytes::splat(self.simd, metal));
            let top = self.stacks.top(&stack);
            stacks.add(&stack.only_in(top.exists & player.ingredients.covers(&top.cost)));
        }
        stacks
    }

    /// Wins the round's cauldron. A role pays for it here, and a spell has paid already.
    #[inline(always)]
    fn brew<const FULL: bool>(
        &mut self,
        place: u8,
        round: &mut Round<S>,
        uses: Mask<S>,
        rng: &mut GroupRng<S>,
    ) {
        let brews = uses & round.brews();
        let wins = if FULL { brews | uses & round.conjures() } else { brews };
        if !wins.any() {
            return;
        }
        let player = &mut self.seats[place];
        player.points += self.stacks.win(&round.stack.only_in(wins));
        player.ingredients.remove_all(&round.top.cost, brews);
        if !FULL {
            player.gold -= brews.then(SURCHARGE);
            round.top = self.stacks.top(&round.stack);
        }
        // The first choice is to do without the extra vial.
        let colors = player.ingredients.distinct();
        let color = colors.nth(rng.bots.below(colors.size + 1, brews & colors.size.is_positive()) - 1);
        player.ingredients.remove(&color);
        player.points.increment(color.lanes);
    }

    #[inline(always)]
    fn buy(&mut self, lanes: Mask<S>, rng: &mut GroupRng<S>) {
        if lanes.any() {
            let stack = self.affordable(&self.seats[HOLDER]).pick(&mut rng.bots, lanes);
            self.seats[HOLDER].ingredients.remove_all(&self.stacks.top(&stack).cost, lanes);
            self.seats[HOLDER].points += self.stacks.win(&stack);
        }
    }

    /// The cutpurse or the begging monk collects from the others, and may top the pile up for a shelf.
    #[inline(always)]
    fn collect(&mut self, round: &Round<S>, lanes: Mask<S>, rng: &mut GroupRng<S>) {
        if !lanes.any() {
            return;
        }
        let (cutpurse, monk) = (lanes & round.is(Role::Cutpurse), lanes & round.is(Role::BeggingMonk));
        let mut pile = cutpurse.select(self.piles[0], self.piles[1]);
        for place in 1..self.seats.size() {
            let player = &mut self.seats[place];
            let share =
                cutpurse.select(player.gold.divided_by::<3>(), player.ingredients.size.divided_by::<4>());
            let owed = share.saturating_sub(player.eased);
            player.gold -= cutpurse.then(owed);
            player.pay(monk.then(owed), rng);
            pile = pile.saturating_add(owed);
        }
        let (holder, shortfall) = (&mut self.seats[HOLDER], round.top.threshold.saturating_sub(pile));
        let can_top_up = cutpurse.select(holder.gold, holder.ingredients.size).at_least(shortfall);
        let tops_up = rng.bots.below(2, lanes & shortfall.is_positive() & can_top_up).is(1);
        holder.gold -= (tops_up & cutpurse).then(shortfall);
        holder.pay((tops_up & monk).then(shortfall), rng);
        let wins = lanes & shortfall.is(0) | tops_up;
        holder.points += self.stacks.win(&round.stack.only_in(wins));
        self.piles[0].set(cutpurse, (!wins).then(pile));
        self.piles[1].set(monk, (!wins).then(pile));
    }
}

impl<S: Simd> Player<S> {
    /// Takes ingredients of any colors.
    #[inline(always)]
    fn take(&mut self, ingredients: u8, lanes: Mask<S>, rng: &mut GroupRng<S>) {
        if lanes.any() {
            for _ in 0..ingredients {
                self.ingredients.add(&Card::<S, COLORS>::of_kind(rng.bots.below(COLORS as u8, lanes)));
            }
        }
    }

    /// Pays ingredients of any colors.
    #[inline(always)]
    fn pay(&mut self, mut due: Bytes<S>, rng: &mut GroupRng<S>) {
        while due.is_positive().any() {
            let color = self.ingredients.distinct().pick(&mut rng.bots, due.is_positive());
            self.ingredients.remove(&color);
            due = due.saturating_sub(1);
        }
    }
}
