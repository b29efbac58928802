//! Setting up a position. Potions that leave a stack count as won, though nobody need have their points.

use strum::VariantNames;
use witchcore::ensure;
use witchcore::game::{Edit, Fields, Given, Outcome, Rules, World, WorldOf, singleton};

use super::board::{Board, Phase, RoleSets};
use super::cards::{ALL_ROLES, COLLECTORS, FIRST_SHELVES, METALS, Potion, Role, Roles, SPELLS, Spell};
use super::goods::{COLORS, GOODS, Goods, MOST_SET_UP};
use super::{HAND_SIZE, WitchsBrew};

const ROLE_NAMES: &[&str] = Role::VARIANTS;
const SPELL_NAMES: &[&str] = Spell::VARIANTS;

impl Edit for WitchsBrew {
    const SETTABLE: &[&str] = &[
        "goods",
        "points",
        "hands",
        "played",
        "cauldrons",
        "shelves",
        "piles",
        "spell",
        "spells_seen",
        "barred",
        "set_number",
        "role",
        "leader",
        "holder",
        "eased",
    ];

    fn edit(&self, World { public: board, secret: hands }: &mut WorldOf<Self>, fields: &Fields) -> Outcome {
        let before = *board;
        if let Some(set) = fields.get("set_number") {
            board.set = set.number(1..=self.max_sets)?;
        }
        edit_books(board, fields)?;
        self.edit_wealth(board, &before, fields)?;
        self.edit_stacks(board, fields)?;
        if let Some(barred) = fields.changed("barred") {
            edit_bars(board, &barred)?;
        }
        self.edit_round(board, fields)?;
        self.edit_roles(board, hands, fields)
    }
}

impl WitchsBrew {
    fn edit_wealth(&self, board: &mut Board, before: &Board, fields: &Fields) -> Outcome {
        // What play has brought may stay, though it is more than could be set up.
        let most = |had: u16| had.max(MOST_SET_UP);
        for (seat, given) in fields.by_seat("goods", self.seating)? {
            let goods = given.entries(&GOODS)?.into_iter().map(|(good, count)| {
                Ok(Goods::of(good, count.number(0..=most(before.goods(seat).get(good)))?))
            });
            let goods = goods.collect::<Outcome<Vec<_>>>()?;
            board.goods[usize::from(seat)] = goods.into_iter().fold(Goods::NONE, |all, good| all + good);
        }
        for (seat, given) in fields.by_seat("points", self.seating)? {
            let points = &mut board.points[usize::from(seat)];
            *points = given.number(0..=most(*points))?;
        }
        if let Some(piles) = fields.changed("piles") {
            board.piles.copy_from_slice(&piles.counts(&COLLECTORS, MOST_SET_UP)?);
        }
        let ingredients =
            |board: &Board| (0..self.seating.0).map(|seat| u32::from(board.goods(seat).ingredients())).sum();
        let (now, had, room): (u32, u32, _) =
            (ingredients(board), ingredients(before), self.room_to_pay(board));
        ensure!(
            now <= room || (now <= had && board.set >= before.set),
            "the seats have {now} ingredients, and paying more than {room} could take the game past its \
             max_decisions; a higher max_sets makes room"
        );
        Ok(())
    }

    /// How many ingredients can be paid, one decision each, beside all else that the sets left may take.
    fn room_to_pay(&self, board: &Board) -> u32 {
        // A card is picked, played and used. Counting each ingredient gained as one more payment, a seat's
        // five favors add at most 6 decisions, and the twelve full actions 18 beyond that.
        let in_a_set = u32::from(self.seating.0) * (3 * u32::from(HAND_SIZE) + 6) + 18;
        self.game_info().max_decisions - u32::from(self.max_sets - board.set + 1) * in_a_set
    }

    fn edit_stacks(&self, board: &mut Board, fields: &Fields) -> Outcome {
        for (field, names, first) in [("cauldrons", &METALS[..], 0), ("shelves", &COLLECTORS, FIRST_SHELVES)]
        {
            for (index, given) in fields.entries(field, names)? {
                let (stack, cards) = (usize::from(first + index), given.items()?);
                let whole = &self.cards.0[stack];
                ensure!(cards.len() <= whole.len(), "{given} can have at most {} cards", whole.len());
                let won = whole.len() - cards.len();
                for (card, potion) in cards.iter().zip(&whole[won..]) {
                    ensure!(
                        is_potion(card, potion, first == FIRST_SHELVES)?,
                        "{given} must be the last cards of the game's stack, and {card} is not in its place"
                    );
                }
                board.won[stack] = won as u8;
            }
        }
        let potions = self.cards.0.iter().zip(board.won).flat_map(|(stack, won)| &stack[..won.into()]);
        board.ravens = potions.filter(|potion| potion.raven).count() as u8;
        Ok(())
    }

    fn edit_round(&self, board: &mut Board, fields: &Fields) -> Outcome {
        if let Some(leader) = fields.get("leader") {
            board.leader = leader.seat(self.seating)?;
        }
        let [role, holder, eased] = ["role", "holder", "eased"].map(|name| fields.changed(name));
        let Some(old_role) = board.round() else {
            board.holder = board.leader;
            return match role.or(holder).or(eased) {
                Some(field) => Err(format!("{field} cannot change before a role has been led").into()),
                None => Ok(()),
            };
        };
        if let Some(role) = role {
            board.role = Role::new(role.name(ROLE_NAMES)?);
            // The round's cards on the table become the new role's.
            for seat in 0..self.seating.0 {
                let mut played = board.played.of(seat);
                if played.contains(old_role as u8) {
                    played.remove(old_role as u8);
                    played.insert(board.role as u8);
                    replace(&mut board.played, seat, played);
                }
            }
        }
        if let Some(holder) = holder {
            board.holder = holder.seat(self.seating)?;
        }
        if let Some(eased) = eased {
            board.eased = eased.distinct(|seat| seat.seat(self.seating))?.into_iter().map(singleton).sum();
        }
        Ok(())
    }

    fn edit_roles(&self, board: &mut Board, hands: &mut RoleSets, fields: &Fields) -> Outcome {
        for (seat, played) in fields.by_seat("played", self.seating)? {
            replace(&mut board.played, seat, roles(&played)?);
        }
        board.led = (0..self.seating.0).fold(Roles::EMPTY, |led, seat| led | board.played.of(seat));
        for (seat, hand) in fields.by_seat("hands", self.seating)? {
            if let Some(hand) = hand.optional() {
                replace(hands, seat, roles(hand)?);
                board.hand_sizes[usize::from(seat)] = hands.of(seat).len();
            }
        }
        if board.phase == Phase::Pick {
            board.remaining = HAND_SIZE.saturating_sub(board.hand_size(board.seat)).into();
            ensure!(
                board.remaining > 0,
                "seat {} is to pick, so it has fewer than {HAND_SIZE} roles",
                board.seat
            );
        }
        for seat in 0..self.seating.0 {
            let (hand, played, cards) = (hands.of(seat), board.played.of(seat), board.picked(seat));
            let has = hand.len() + played.len();
            ensure!(
                cards == u16::from(has),
                "seat {seat} must have {cards} roles in hand or played, not {has}"
            );
            for (roles, cause) in [
                (played, "it has played it"),
                (board.barred, "it is barred"),
                (self.passed(board).of(seat), "it would have had to play it when it was led"),
            ] {
                if let Some(role) = (hand & roles).first().map(|role| ROLE_NAMES[usize::from(role)]) {
                    return Err(format!("seat {seat} cannot hold '{role}': {cause}").into());
                }
            }
        }
        Ok(())
    }
}

/// Keeps this set's spell unless it is told otherwise, and makes up any books that a later set needs.
fn edit_books(board: &mut Board, fields: &Fields) -> Outcome {
    let (is_open, seen) = (board.phase != Phase::Spell, usize::from(board.books_seen()));
    let place = usize::from((board.set - 1) % u16::from(SPELLS));
    ensure!(
        is_open || fields.changed("spell").is_none(),
        "spell must be None until chance has opened the book"
    );
    let spell = fields.get("spell").filter(|_| is_open).map(|spell| spell.name(SPELL_NAMES)).transpose()?;
    let order = if let Some(given) = fields.get("spells_seen") {
        let order = given.distinct(|book| book.name(SPELL_NAMES))?;
        ensure!(
            order.len() == seen,
            "{given} must have {seen} spells in set {}, not {}",
            board.set,
            order.len()
        );
        ensure!(
            spell.is_none_or(|spell| spell == order[place]),
            "in set {}, spell is {given}[{place}]",
            board.set
        );
        order
    } else {
        let unseen = (0..SPELLS).filter(|&book| board.book_places[usize::from(book)] == 0);
        let mut order: Vec<_> = board.books().map(|book| book as u8).chain(unseen).collect();
        let now = order.iter().position(|&book| book == spell.unwrap_or(board.spell as u8));
        order.swap(place, now.filter(|_| is_open).unwrap_or(place));
        order.truncate(seen);
        order
    };
    board.book_places = [0; SPELLS as usize];
    (1..).zip(&order).for_each(|(place, &book)| board.book_places[usize::from(book)] = place);
    board.spell = order.get(place).or(order.last()).map_or(Spell::Copia, |&book| Spell::new(book));
    Ok(())
}

fn edit_bars(board: &mut Board, given: &Given) -> Outcome {
    let (old, new) = (board.barred, roles(given)?);
    ensure!(new.len() == old.len(), "{given} must have {} roles, not {}", old.len(), new.len());
    // A deck that is full has just been refilled, and any other keeps its size.
    if board.bar_deck != ALL_ROLES {
        for (taken, returned) in (new & board.bar_deck).iter().zip((old - new).iter()) {
            board.bar_deck.remove(taken);
            board.bar_deck.insert(returned);
        }
    }
    board.barred = new;
    Ok(())
}

fn is_potion(card: &Given, potion: &Potion, is_shelf: bool) -> Outcome<bool> {
    let [price, points, raven] =
        card.record([if is_shelf { "threshold" } else { "cost" }, "points", "raven"])?;
    let has_its_price = if is_shelf {
        price.number(0..=u8::MAX)? == potion.threshold
    } else {
        price
            .counts(&GOODS[..COLORS.into()], u16::MAX)?
            .into_iter()
            .eq((0..COLORS).map(|color| potion.cost.get(color)))
    };
    Ok(has_its_price && points.number(0..=u8::MAX)? == potion.points && raven.flag()? == potion.raven)
}

fn roles(given: &Given) -> Outcome<Roles> {
    given.set(|role| role.name(ROLE_NAMES))
}

fn replace(sets: &mut RoleSets, seat: u8, roles: Roles) {
    sets.0 ^= RoleSets::only(seat, sets.of(seat) ^ roles).0;
}
