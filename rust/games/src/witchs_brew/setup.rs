//! The options and cards, read and checked.

use serde::{Deserialize, Deserializer};
use witchcore::game::{Seating, pack};

use super::cards::{Cards, Potion};
use super::goods::Goods;
use super::{MAX_PLAYERS, WitchsBrew};
use crate::setup::{List, Number, needs_players, read};

/// A number that is printed on a card.
type Printed = Number<0, 15>;
type Stack<Card> = List<Card, 0, 16>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Setup {
    players: Number<3, { MAX_PLAYERS as u16 }>,
    barred_roles: bool,
    max_sets: Number<1, 1000>,
    #[serde(default = "four")]
    ravens_to_end: Number<1, 80>,
    cards: CardFile,
}

fn four() -> Number<1, 80> {
    Number(4)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CardFile {
    cauldrons: Cauldrons,
    shelves: Shelves,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Cauldrons {
    copper: Stack<Cauldron>,
    iron: Stack<Cauldron>,
    silver: Stack<Cauldron>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Shelves {
    cutpurse: Stack<Shelf>,
    begging_monk: Stack<Shelf>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Cauldron {
    cost: Cost,
    points: Printed,
    #[serde(default)]
    raven: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Cost {
    red: Printed,
    white: Printed,
    green: Printed,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Shelf {
    threshold: Printed,
    points: Printed,
    #[serde(default)]
    raven: bool,
}

impl Cauldron {
    fn potion(&self, left: u8) -> Potion {
        let Self { cost: Cost { red, white, green }, points, raven } = *self;
        Potion {
            cost: Goods::of(0, red.0) + Goods::of(1, white.0) + Goods::of(2, green.0),
            threshold: 0,
            points: points.byte(),
            raven,
            observed: pack([left, red.byte(), white.byte(), green.byte(), points.byte(), raven.into()]),
        }
    }
}

impl Shelf {
    fn potion(&self, left: u8) -> Potion {
        let (threshold, points, raven) = (self.threshold.byte(), self.points.byte(), self.raven);
        Potion {
            cost: Goods::NONE,
            threshold,
            points,
            raven,
            observed: pack([left, threshold, points, raven.into()]),
        }
    }
}

/// Makes each card a potion, given how many cards are left while it is on top.
fn potions<Card>(List(cards): Stack<Card>, potion: fn(&Card, u8) -> Potion) -> Vec<Potion> {
    cards.iter().zip((1..=cards.len() as u8).rev()).map(|(card, left)| potion(card, left)).collect()
}

impl<'de> Deserialize<'de> for WitchsBrew {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        read::<Setup, _, _>(deserializer)
    }
}

impl TryFrom<Setup> for WitchsBrew {
    type Error = String;

    fn try_from(setup: Setup) -> Result<Self, String> {
        let Setup { players, barred_roles, max_sets, ravens_to_end, cards: CardFile { cauldrons, shelves } } =
            setup;
        let (seating, ravens_to_end) = (Seating(players.byte()), ravens_to_end.byte());
        needs_players("barred_roles", barred_roles, &[3, 4], seating)?;
        let stacks = [
            potions(cauldrons.copper, Cauldron::potion),
            potions(cauldrons.iron, Cauldron::potion),
            potions(cauldrons.silver, Cauldron::potion),
            potions(shelves.cutpurse, Shelf::potion),
            potions(shelves.begging_monk, Shelf::potion),
        ];
        let ravens = stacks.iter().flatten().filter(|potion| potion.raven).count();
        if ravens < ravens_to_end.into() {
            return Err(format!(
                "cards: must have at least {ravens_to_end} ravens to end a game, not {ravens}"
            ));
        }
        Ok(Self { seating, barred_roles, max_sets: max_sets.0, ravens_to_end, cards: Cards(stacks) })
    }
}
