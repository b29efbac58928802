//! The fields of the table.

use witchcore::game::Seat;
use witchcore::game::table::{Show, Table, TableWriter, by_seat, counts, tuple};
use witchcore::util::bits::members;

use super::board::Board;
use super::memory::Memory;
use super::{BrewAndFool, Cards, INGREDIENTS, KINDS, SABOTAGE};

pub fn field(
    rules: &BrewAndFool,
    table: Table<Board, Memory>,
    name: &str,
    out: &mut dyn TableWriter,
) -> Option<()> {
    let (seating, Table { public: board, memory, .. }) = (rules.seating, &table);
    let cards = |cards: Cards| counts(&KINDS[..SABOTAGE.into()], move |kind| cards.get(kind));
    let known = |seat: Seat| cards(memory.known[usize::from(seat)]);
    let cauldron = |seat| counts(&KINDS[..INGREDIENTS.into()], move |kind| board.cauldron(seat).get(kind));
    match name {
        "royal" => board.royal().show(out),
        "round" => board.round.show(out),
        "cauldrons" => by_seat(seating, cauldron).show(out),
        "hand_sizes" => by_seat(seating, |seat| board.hand_size(seat)).show(out),
        "hands" => by_seat(seating, |seat| table.is_open(seat).then(|| known(seat))).show(out),
        "known" => by_seat(seating, known).show(out),
        "played" => {
            by_seat(seating, |seat| KINDS.get(usize::from(memory.played(board, seat))).copied()).show(out)
        }
        "discards" => cards(board.discards).show(out),
        "deck_size" => board.deck_size.show(out),
        "deck_at_most" => cards(memory.deck_at_most).show(out),
        "casting" => tuple(members(board.casting.into())).show(out),
        "target" => board.target().show(out),
        _ => return None,
    }
    Some(())
}
