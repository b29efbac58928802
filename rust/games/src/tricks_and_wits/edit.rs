//! Setting up a position. The rows that are not given take up the cards that are nowhere else.

use std::iter::repeat_n;

use witchcore::ensure;
use witchcore::game::{Edit, Fields, Given, Outcome, Seat, left_over};
use witchcore::util::counts::Counts;

use super::board::{Board, Claim, Hidden, Phase, World, whole_box};
use super::cards::{ActionCards, BROOM, CARDS, KINDS, NUMBERS, PackedKinds, numbered};
use super::memory::Memory;
use super::places::{Cards, List, Places, ROW_LENGTH, ROWS, SLOTS, Slot, slot_name, stash};
use super::{ROUNDS, TricksAndWits};

/// A Hocus Pocus card where it lies.
#[derive(Clone, Copy)]
struct Face {
    kind: u8,
    marked: bool,
}

impl Edit for TricksAndWits {
    const SETTABLE: &[&str] =
        &["center", "stashes", "removed", "round", "hands", "played", "spent", "claims"];

    fn edit(&self, world: &mut World, fields: &Fields) -> Outcome {
        if let Some(round) = fields.get("round") {
            world.public.round = round.number(1..=ROUNDS)?;
        }
        if let Some(field) =
            ["center", "stashes", "removed"].into_iter().find_map(|name| fields.changed(name))
        {
            ensure!(
                world.public.mixing.is_empty(),
                "{field} cannot change while chance is dealing the cards"
            );
            self.edit_cards(world, fields)?;
        }
        for (seat, claim) in fields.by_seat("claims", self.seating)? {
            world.public.claims[usize::from(seat)] =
                claim.optional().map(|claim| self.claim(&world.public, seat, claim)).transpose()?;
        }
        self.edit_action_cards(world, fields)
    }

    fn common_memory(&self, World { public: board, secret: hidden }: &World) -> Memory {
        let mut memory = Memory { spent: shown(board), ..Memory::BLANK };
        let removed = Cards::below(CARDS as u8) - board.places.cards(board.places.occupied);
        removed.iter().for_each(|card| memory.learn(card, hidden.kind(card)));
        memory
    }
}

impl TricksAndWits {
    fn edit_cards(&self, world: &mut World, fields: &Fields) -> Outcome {
        let places = world.public.places;
        let face =
            |slot| Face { kind: world.secret.kind(places.card(slot)), marked: places.marked.contains(slot) };
        let mut lists: Vec<Vec<_>> =
            (0..stash(self.seating.0)).map(|list| places.slots(list).iter().map(face).collect()).collect();
        let mut free_rows: Vec<_> = (0..ROWS.len()).collect();
        for (row, cards) in fields.entries("center", &ROWS)? {
            lists[usize::from(row)] = faces(&cards, ROW_LENGTH)?;
            free_rows.retain(|&other| other != usize::from(row));
        }
        for (seat, cards) in fields.by_seat("stashes", self.seating)? {
            lists[usize::from(stash(seat))] = faces(&cards, self.stash_limit(seat))?;
        }
        if let Some(removed) = fields.get("removed") {
            world.public.removed = pairs(&removed)?;
        }
        let fixed = lists.iter().enumerate().filter(|(list, _)| !free_rows.contains(list));
        let kinds = fixed.flat_map(|(_, faces)| faces.iter().map(|face| face.kind));
        let rest = left_over(&KINDS, whole_box(), kinds.chain(removed(&world.public)).map(Counts::one))?;
        fill_rows(&mut lists, &free_rows, rest)?;
        lay_out(world, &lists);
        Ok(())
    }

    fn claim(&self, board: &Board, seat: Seat, claim: &Given) -> Outcome<Claim> {
        ensure!(self.talk && !self.is_alone(seat), "{claim} must be None without talk or a teammate");
        let [kind, slot] = claim.record(["kind", "slot"])?;
        let slots: Vec<Slot> = (0..SLOTS).filter(|&slot| board.places.occupied.contains(slot)).collect();
        let names: Vec<_> = slots.iter().copied().map(slot_name).collect();
        Ok(Claim {
            kind: kind.name(&KINDS)?,
            card: board.places.card(slots[usize::from(slot.name(&names)?)]),
        })
    }

    fn edit_action_cards(
        &self,
        World { public: board, secret: hidden }: &mut World,
        fields: &Fields,
    ) -> Outcome {
        let kept_discards = self.discards(hidden) - shown(board);
        for (seat, hand) in fields.by_seat("hands", self.seating)? {
            if let Some(hand) = hand.optional() {
                let (cards, due) = (hand.set(|card| self.action_card(seat, card))?, board.hand_size(seat));
                hidden.hands[usize::from(seat)] = cards;
                ensure!(cards.len() == due, "{hand} must have {due} cards at this step, not {}", cards.len());
            }
        }
        for (seat, card) in fields.by_seat("played", self.seating)? {
            if board.has_sealed(seat) {
                hidden.sealed[usize::from(seat)] = 1 + self.action_card(seat, &card)?;
            } else if board.in_turn() {
                self.replace_shown(board, seat, self.action_card(seat, &card)?);
            } else {
                ensure!(card.optional().is_none(), "{card} must be None, since seat {seat} has yet to play");
            }
        }
        let mut held = ActionCards::EMPTY;
        for cards in hidden.hands {
            held |= apart(cards, held)?;
        }
        let discards = match fields.get("spent") {
            Some(spent) => spent.set(|card| Ok(card.number(1..=NUMBERS)? - 1))?,
            None => (kept_discards | shown(board)) - held,
        };
        ensure!(discards.is_subset(self.decks.all()), "spent has a number that no card of this game has");
        ensure!(shown(board).is_subset(discards), "spent must have the cards that are shown in played");
        let out = held | apart(discards, held)?;
        hidden.decks = self.decks.of_team.map(|deck| deck - out);
        board.deck_sizes = hidden.decks.map(ActionCards::len);
        Ok(())
    }

    fn action_card(&self, seat: Seat, given: &Given) -> Outcome<u8> {
        let number = given.number(1..=NUMBERS)?;
        let is_own = self.decks.of_team[self.team(seat)].intersects(numbered(number));
        ensure!(is_own, "{given} is {number}, which is no card of seat {seat}'s team");
        Ok(number - 1)
    }

    /// Where the old card's verbs are on offer or still to come, the new card's take their place.
    fn replace_shown(&self, board: &mut Board, seat: Seat, card: u8) {
        let old = std::mem::replace(&mut board.played[usize::from(seat)], card + 1) - 1;
        let (old, new) = (self.decks.verbs(old), self.decks.verbs(card));
        if seat == board.turn && board.second_action == old {
            board.second_action = new;
        } else if seat == board.turn && seat == board.seat && board.phase == Phase::Verb && board.verbs == old
        {
            board.verbs = new;
        }
    }
}

/// The action cards that lie face up.
fn shown(board: &Board) -> ActionCards {
    board.played.into_iter().fold(ActionCards::EMPTY, |cards, number| cards | numbered(number))
}

fn apart(cards: ActionCards, from: ActionCards) -> Outcome<ActionCards> {
    match (cards & from).first() {
        Some(card) => Err(format!("action card {} would be in two places", card + 1).into()),
        None => Ok(cards),
    }
}

/// The kind of each card that has left the game.
fn removed(board: &Board) -> impl Iterator<Item = u8> + Clone + use<> {
    board.removed.iter().flat_map(|kind| repeat_n(kind, 2))
}

fn pairs(given: &Given) -> Outcome<PackedKinds> {
    let read = |card: &Given| Ok(BROOM + card.name(&KINDS[BROOM.into()..])?);
    let kinds = given.items()?.iter().map(read).collect::<Outcome<Vec<_>>>()?;
    let is_paired = |kind| kinds.iter().filter(|&other| other == kind).count() == 2;
    ensure!(kinds.iter().all(is_paired), "{given} must have both cards of a pair, or neither");
    Ok(kinds.into_iter().collect())
}

/// A list of `Card(kinds, marked)`s, or of names for cards without a token.
fn faces(given: &Given, most: u8) -> Outcome<Vec<Face>> {
    let cards = given.items()?;
    ensure!(cards.len() <= most.into(), "{given} can have at most {most} cards, not {}", cards.len());
    let face = |card: &Given| {
        if card.is_name() {
            return Ok(Face { kind: card.name(&KINDS)?, marked: false });
        }
        let [kinds, marked] = card.record(["kinds", "marked"])?;
        match kinds.distinct(|kind| kind.name(&KINDS))?[..] {
            [kind] => Ok(Face { kind, marked: marked.flag()? }),
            _ => Err(format!("{kinds} must be one kind, as in a state's table and not a view's").into()),
        }
    };
    cards.iter().map(face).collect()
}

/// Leaves the `rest` in `rows`. A card stays if it can, a gap is filled if it can, and then the shortest row grows.
fn fill_rows(lists: &mut [Vec<Face>], rows: &[usize], mut rest: Counts<1>) -> Outcome {
    let mut take = |kind: Option<u8>| {
        let kind = kind.or(rest.kinds().first()).filter(|&kind| rest.get(kind) > 0)?;
        rest -= Counts::one(kind);
        Some(kind)
    };
    let stayed: Vec<Vec<_>> =
        rows.iter().map(|&row| lists[row].iter().map(|face| take(Some(face.kind))).collect()).collect();
    for (&row, stayed) in rows.iter().zip(stayed) {
        let refill =
            |(face, kind): (&Face, Option<u8>)| Some(Face { kind: kind.or_else(|| take(None))?, ..*face });
        lists[row] = lists[row].iter().zip(stayed).filter_map(refill).collect();
    }
    while let Some(kind) = take(None) {
        match rows.iter().min_by_key(|&&row| lists[row].len()) {
            Some(&row) if lists[row].len() < ROW_LENGTH.into() => {
                lists[row].push(Face { kind, marked: false })
            }
            _ => {
                let kind = KINDS[usize::from(kind)];
                return Err(format!(
                    "a '{kind}' card is left over, and the rows that are not given have no room"
                )
                .into());
            }
        }
    }
    Ok(())
}

/// Numbers the cards by where they lie, so that an id says nothing of a kind. A claim stays with its slot.
fn lay_out(World { public: board, secret: hidden }: &mut World, lists: &[Vec<Face>]) {
    let old = std::mem::replace(&mut board.places, Places::EMPTY);
    let faces =
        (0..).zip(lists).flat_map(|(list, faces): (List, _)| faces.iter().map(move |face| (list, face)));
    for (card, (list, face)) in (0..).zip(faces) {
        board.places.insert_unchecked(list, (card, face.marked), false);
    }
    let kinds = lists.iter().flatten().map(|face| face.kind).chain(removed(board));
    hidden.kinds = Hidden::NO_KINDS;
    hidden.kinds.iter_mut().zip(kinds).for_each(|(place, kind)| *place = kind);
    board.claims = board.claims.map(|claim| {
        let slot = old.find(claim?.card).filter(|&slot| board.places.occupied.contains(slot))?;
        Some(Claim { card: board.places.card(slot), ..claim? })
    });
}
