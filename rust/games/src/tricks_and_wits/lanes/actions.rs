//! The seven verbs, with tokens and Tricks.

use fearless_simd::Simd;
use witchcore::game::GroupRng;
use witchcore::util::lanes::{Bytes, Card, Mask, Pile};

use super::super::cards::{TRICK, VERBS, Verb};
use super::super::{MIXES, TOKENS};
use super::table::{ANY, BARE, MARKED, Regions, Row, Slot};
use super::{Games, Rolls};

/// A slot that a seat has chosen, and the card in it.
struct Chosen<S: Simd> {
    slot: Slot<S>,
    card: Bytes<S>,
}

impl<S: Simd> Games<'_, S> {
    /// The seat that sits first takes one action with one of `verbs`, or skips it.
    ///
    /// The verbs share their steps, so that each is taken once for all lanes: a first slot, a row, a mix,
    /// and a second slot. A take chooses its card as the second, after any card that it must put back.
    #[inline(always)]
    pub(super) fn act(&mut self, verbs: Bytes<S>, lanes: Mask<S>, rng: &mut GroupRng<S>) {
        let verb = self.choose_verb(verbs, lanes, rng);
        let [marks, peeks, reveals, shuffles, pushes, swaps, takes] = verb.kinds;
        let is_witch = self.is_witch(self.table.first());
        let puts_back =
            takes & self.table.own_cards().is(self.table.first().look_up(&self.tables.stash_limit));
        let mut first = Chosen { slot: Slot::none(self.simd), card: Bytes::splat(self.simd, 0) };
        let acts_on_card = marks | peeks | reveals | pushes | swaps;
        if (acts_on_card | puts_back).any() {
            let anywhere = (peeks | reveals | swaps).then(ANY) | marks.then(BARE);
            let stashes = anywhere | pushes.then(ANY);
            let allowed = Regions { center: anywhere, own: stashes | puts_back.then(ANY), others: stashes };
            first = self.choose_slot(allowed, is_witch & !puts_back, rng);
            first.card = with_token(first.card, marks, is_witch & !puts_back);
            // Without a bit of `ANY`, the first card of a swap cannot be its second too.
            self.table.replace(&first.slot, swaps.select(first.card & !ANY, first.card));
        }
        let mut row = Row::none(self.simd);
        if (pushes | puts_back).any() {
            row = self.table.rows_with_room().pick(&mut rng.bots, pushes | puts_back);
            self.table.remove(&first.slot, row.lanes);
            self.table.add_to_row(&row, first.card);
        }
        self.table.mix(&row.only_in(pushes), shuffles, rng.chance(MIXES));
        if (swaps | takes).any() {
            let allowed =
                Regions { center: (swaps | takes).then(ANY), own: swaps.then(ANY), others: swaps.then(ANY) };
            let mut second = self.choose_slot(allowed, is_witch & takes, rng);
            second.card = with_token(second.card, Mask::splat(self.simd, false), is_witch);
            if swaps.any() {
                // The latest roll is made first, so the first card's is added last.
                self.spring_trick(&second, swaps);
                self.table.replace(&first.slot.only_in(swaps), second.card);
                self.table.replace(&second.slot.only_in(swaps), first.card);
            }
            self.take(&second, takes, rng);
        }
        self.spring_trick(&first, pushes | swaps);
    }

    #[inline(always)]
    fn is_witch(&self, seat: Bytes<S>) -> Mask<S> {
        seat.at_least(self.rules.kids)
    }

    #[inline(always)]
    fn choose_verb(
        &self,
        verbs: Bytes<S>,
        lanes: Mask<S>,
        rng: &mut GroupRng<S>,
    ) -> Card<S, { VERBS as usize }> {
        let cards = self.table.contents();
        let mut possible = [lanes; VERBS as usize];
        possible[Verb::Mark as usize] =
            !self.is_witch(self.table.first()) & !self.table.tokens().at_least(TOKENS);
        possible[Verb::Shuffle as usize] = self.table.own_cards().at_least(2);
        possible[Verb::Push as usize] = (cards.own | cards.others).is_positive();
        possible[Verb::Take as usize] = cards.center.is_positive();
        let mut choices = Pile::empty(self.simd);
        for (verb, possible) in possible.into_iter().enumerate() {
            choices.counts[verb] = (verbs.has(1 << verb) & possible).then(1);
            choices.size += choices.counts[verb];
        }
        // The last choice is to skip.
        choices.nth(rng.bots.below(choices.size + 1, lanes))
    }

    /// Chooses a card that has a bit that is `allowed` in its region. Where nothing is allowed, nothing is
    /// asked. In `seeks_token`, it must be a marked card if any is allowed.
    #[inline(always)]
    fn choose_slot(&self, allowed: Regions<S>, seeks_token: Mask<S>, rng: &mut GroupRng<S>) -> Chosen<S> {
        let (cards, Regions { center, own, others }) = (self.table.contents(), allowed);
        let has_token = (cards.center & center | cards.own & own | cards.others & others).has(MARKED);
        let wanted = (seeks_token & has_token).select(MARKED, ANY);
        let slots = self.table.slots_with(Regions {
            center: center & wanted,
            own: own & wanted,
            others: others & wanted,
        });
        let slot = slots.pick(&mut rng.bots, Mask::splat(self.simd, true));
        Chosen { card: self.table.card(&slot), slot }
    }

    /// A Trick that is moved out of the other team's stash gives its owner a roll.
    #[inline(always)]
    fn spring_trick(&mut self, moved: &Chosen<S>, lanes: Mask<S>) {
        let is_trick = lanes & moved.card.has(1 << TRICK);
        if is_trick.any() {
            let (is_stashed, owner) = self.table.owner(&moved.slot);
            let is_guarded = is_stashed & (self.is_witch(owner) ^ self.is_witch(self.table.first()));
            self.rolls.push(owner | Rolls::<S>::FOR_TRICK, is_trick & is_guarded);
        }
    }

    #[inline(always)]
    fn take(&mut self, chosen: &Chosen<S>, lanes: Mask<S>, rng: &mut GroupRng<S>) {
        if lanes.any() {
            let at_left = rng.bots.below(2, lanes & self.table.own_cards().is_positive()).is(0);
            self.table.remove(&chosen.slot, lanes);
            self.table.add_to_own(chosen.card, at_left, lanes & !at_left);
        }
    }
}

/// `card` with a token in `marks`, and without one in `clears`.
#[inline(always)]
fn with_token<S: Simd>(card: Bytes<S>, marks: Mask<S>, clears: Mask<S>) -> Bytes<S> {
    (marks | clears).select(card & !ANY | marks.select(MARKED, BARE), card)
}
