//! The options and cards, read and checked.

use serde::{Deserialize, Deserializer};
use witchcore::game::Seating;

use super::cards::{ActionCards, Decks, NUMBERS, VERBS, Verb, Verbs};
use super::{HAND_SIZE, MAX_PLAYERS, PairsLeave, ROUNDS, TricksAndWits};
use crate::setup::{List, Number, needs_players, read};

/// Two teammates are dealt a hand each.
const SMALLEST_DECK: usize = 2 * HAND_SIZE as usize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Setup {
    players: Number<2, { MAX_PLAYERS as u16 }>,
    lone: Team,
    talk: bool,
    #[serde(default)]
    pairs_leave: PairsLeave,
    cards: CardFile,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Team {
    Kids,
    Witches,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CardFile {
    actions: Actions,
    rolls: Rolls,
}

type Deck = List<ActionCard, SMALLEST_DECK, { NUMBERS as usize - SMALLEST_DECK }>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Actions {
    kids: Deck,
    witches: Deck,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ActionCard {
    number: Number<1, { NUMBERS as u16 }>,
    verbs: List<Verb, 1, { VERBS as usize }>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Rolls {
    die: List<Verb, 6, 6>,
    shadow: List<Verb, { ROUNDS as usize }, { ROUNDS as usize }>,
}

impl TryFrom<Actions> for Decks {
    type Error = String;

    fn try_from(Actions { kids, witches }: Actions) -> Result<Self, String> {
        let mut decks = Self { of_team: [ActionCards::EMPTY; 2], verbs: [Verbs::EMPTY; 64] };
        for (team, List(cards)) in [kids, witches].into_iter().enumerate() {
            for ActionCard { number, verbs: List(listed) } in cards {
                let (number, verbs) =
                    (number.byte(), listed.iter().map(|&verb| verb as u8).collect::<Verbs>());
                if decks.all().contains(number - 1) {
                    return Err(format!("cards.actions: two cards have the number {number}"));
                }
                if usize::from(verbs.len()) < listed.len() {
                    return Err(format!("cards.actions: card {number} has one of its verbs twice"));
                }
                decks.of_team[team].insert(number - 1);
                decks.verbs[usize::from(number - 1)] = verbs;
            }
        }
        Ok(decks)
    }
}

impl<'de> Deserialize<'de> for TricksAndWits {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        read::<Setup, _, _>(deserializer)
    }
}

impl TryFrom<Setup> for TricksAndWits {
    type Error = String;

    fn try_from(setup: Setup) -> Result<Self, String> {
        let Setup { players, lone, talk, pairs_leave, cards: CardFile { actions, rolls } } = setup;
        let seating = Seating(players.byte());
        needs_players(r#"lone = "kids""#, lone == Team::Kids, &[3], seating)?;
        needs_players("talk", talk, &[3, 4], seating)?;
        let (kids, alone) = match (seating.0, lone) {
            (2, _) => (1, 0b11),
            (3, Team::Kids) => (1, 0b001),
            (3, Team::Witches) => (2, 0b100),
            _ => (2, 0),
        };
        let die = std::array::from_fn(|face| rolls.die.0[face]);
        let shadow = std::array::from_fn(|round| rolls.shadow.0[round]);
        Ok(Self {
            seating,
            kids,
            alone,
            talk,
            pairs_leave,
            decks: actions.try_into()?,
            die,
            shadow,
            last_round: ROUNDS,
        })
    }
}
