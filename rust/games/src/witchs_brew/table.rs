//! The fields of the table.

use strum::VariantNames;
use witchcore::game::pack;
use witchcore::game::table::{
    Show, Table, TableWriter, by_name, by_seat, counts, named, record, shared, tuple,
};
use witchcore::util::bits::members;

use super::WitchsBrew;
use super::board::{Board, Phase, Picks};
use super::cards::{COLLECTORS, FIRST_SHELVES, METALS, Potion, Role, Roles, Spell};
use super::goods::{COLORS, GOODS};

pub fn field(
    rules: &WitchsBrew,
    table: Table<Board, Picks>,
    name: &str,
    out: &mut dyn TableWriter,
) -> Option<()> {
    let (seating, Table { public: board, memory: picks, .. }) = (rules.seating, &table);
    let roles = |roles: Roles| named(Role::VARIANTS, roles.bits());
    let spell = |spell: Spell| Spell::VARIANTS[spell as usize];
    let stack = |stack: u8| {
        shared("stack", pack([stack, board.won[usize::from(stack)]]), move |out| {
            tuple(rules.stack(board, stack).iter().map(|potion| card(potion, stack))).show(out);
        })
    };
    match name {
        "goods" => by_seat(seating, |seat| counts(&GOODS, move |good| board.goods(seat).get(good))).show(out),
        "points" => by_seat(seating, |seat| board.points[usize::from(seat)]).show(out),
        "hand_sizes" => by_seat(seating, |seat| board.hand_size(seat)).show(out),
        "hands" => {
            by_seat(seating, |seat| table.is_open(seat).then(|| roles(picks.hand(board, seat)))).show(out)
        }
        "played" => by_seat(seating, |seat| roles(board.played.of(seat))).show(out),
        "passed" => by_seat(seating, |seat| roles(rules.passed(board).of(seat))).show(out),
        "cauldrons" => {
            shared("cauldrons", pack(board.won), |out| by_name(&METALS, stack).show(out)).show(out)
        }
        "shelves" => {
            let shelves = by_name(&COLLECTORS, |pile| stack(FIRST_SHELVES + pile));
            shared("shelves", pack(board.won), |out| shelves.show(out)).show(out);
        }
        "piles" => counts(&COLLECTORS, |pile| board.piles[usize::from(pile)]).show(out),
        "ravens" => board.ravens.show(out),
        "spell" => (board.phase != Phase::Spell).then(|| spell(board.spell)).show(out),
        "spells_seen" => {
            shared("books", pack(board.book_places), |out| tuple(board.books().map(spell)).show(out))
                .show(out)
        }
        "barred" => roles(board.barred).show(out),
        "set_number" => board.set.show(out),
        "role" => board.round().map(|role| Role::VARIANTS[role as usize]).show(out),
        "leader" => board.leader.show(out),
        "holder" => board.round().map(|_| board.holder).show(out),
        "eased" => tuple(members(board.eased.into())).show(out),
        _ => return None,
    }
    Some(())
}

/// A cauldron or a shelf, as its stack says.
fn card(potion: &Potion, stack: u8) -> impl Show {
    move |out: &mut dyn TableWriter| {
        let Potion { cost, threshold, points, raven, .. } = potion;
        if stack < FIRST_SHELVES {
            let cost = counts(&GOODS[..COLORS.into()], |color| cost.get(color));
            record(out, "Cauldron", &["cost", "points", "raven"], &[&cost, points, raven]);
        } else {
            record(out, "Shelf", &["threshold", "points", "raven"], &[threshold, points, raven]);
        }
    }
}
