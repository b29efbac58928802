//! The fields of the table.

use strum::VariantNames;
use witchcore::game::table::{Show, Table, TableWriter, by_name, by_seat, name_set, record, shared, tuple};
use witchcore::game::{Seat, pack};

use super::TricksAndWits;
use super::board::{Board, Claim, Phase};
use super::cards::{ActionCards, KINDS, Verb};
use super::memory::Memory;
use super::places::{ROWS, Slot, slot_name, stash};

pub fn field(
    rules: &TricksAndWits,
    table: Table<Board, Memory>,
    name: &str,
    out: &mut dyn TableWriter,
) -> Option<()> {
    let (seating, Table { public: board, memory, .. }) = (rules.seating, &table);
    let places = &board.places;
    let card = |slot: Slot| {
        let (kinds, marked) = (memory.kinds(places.card(slot)), places.marked.contains(slot));
        shared("card", pack([kinds.bits() as u8, marked.into()]), move |out| {
            record(out, "Card", &["kinds", "marked"], &[&name_set(&KINDS, kinds.bits()), &marked]);
        })
    };
    let list = |list| tuple(places.slots(list).iter().map(card));
    let numbers = |cards: ActionCards| {
        shared("numbers", cards.bits(), move |out| tuple(cards.iter().map(|card| card + 1)).show(out))
    };
    let kind = |kind: u8| KINDS[usize::from(kind)];
    let claim = |claim: Claim| {
        let slot = places.find(claim.card);
        shared("claim", pack([claim.kind, slot.unwrap_or(Slot::MAX)]), move |out| {
            record(out, "Claim", &["kind", "slot"], &[&kind(claim.kind), &slot.map(slot_name)]);
        })
    };
    let played = |seat: Seat| board.played[usize::from(seat)] | memory.sealed[usize::from(seat)];
    match name {
        "center" => by_name(&ROWS, list).show(out),
        "stashes" => by_seat(seating, |seat| list(stash(seat))).show(out),
        "removed" => tuple(board.removed.iter().flat_map(|removed| [kind(removed); 2])).show(out),
        "leaving" => board.leaving.first().map(kind).show(out),
        "round" => board.round.show(out),
        "hands" => {
            by_seat(seating, |seat| table.is_open(seat).then(|| numbers(memory.hands[usize::from(seat)])))
                .show(out)
        }
        "played" => by_seat(seating, |seat| Some(played(seat)).filter(|&number| number != 0)).show(out),
        "spent" => numbers(memory.spent).show(out),
        "claims" => by_seat(seating, |seat| board.claims[usize::from(seat)].map(claim)).show(out),
        "verb" => {
            let chosen = board.verbs.iter().last().filter(|_| board.phase != Phase::Verb);
            chosen.map(|verb| Verb::VARIANTS[usize::from(verb)]).show(out);
        }
        "chosen" => board.chosen.first().map(slot_name).show(out),
        "turn" => board.in_turn().then_some(board.turn).show(out),
        _ => return None,
    }
    Some(())
}
