//! How to play Witch's Brew well: price every action in points, and take the best.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x4};
use witchcore::game::{Chooser, InfoState, MAX_SEATS, Seat, Strategy, World, WorldOf, best_among, best_of};
use witchcore::util::bits::IdSet;
use witchcore::util::rng::Word;

use super::board::{Board, Phase, Picks};
use super::cards::{METALS, ROLES, Role, Roles, Spell, Stacks};
use super::collecting::{means, owed};
use super::goods::{COLORS, Colors, GOLD, Goods};
use super::roles::surcharge;
use super::{MAX_PLAYERS, WitchsBrew, action};

/// What one ingredient and one gold are worth in points, until the last set.
const INGREDIENT: f32 = 0.6;
const COIN: f32 = 0.35;
/// How far luck may move the worth of a pick, so that seats do not all pick alike.
const WHIM: f32 = 1.0;
/// The lead in points that makes a seat e times as likely to win.
const LEAD_SCALE: f32 = 3.0;

/// What goods are worth in points. Those beyond the first few are hard to spend.
#[inline(always)]
fn worth(goods: Goods) -> f32 {
    let [red, white, green, gold] = dispatch!(Level::baseline(), simd => {
        let counts: f32x4<_> = goods.to_vector(simd).widen().0.cast_signed().to_float();
        let first_few = counts.min([3.0, 3.0, 3.0, 5.0]);
        (first_few + (counts - first_few) * 0.3).to_array()
    });
    INGREDIENT * (red + white + green) + COIN * gold
}

impl WitchsBrew {
    /// What `seat` would gain from the full action or the favor of `role`, in points.
    #[inline(always)]
    fn gain(&self, board: &Board, seat: Seat, role: Role, full: bool) -> f32 {
        let goods = board.goods(seat);
        if !self.can_use(board, role, goods, full) {
            return 0.0;
        }
        let either = |for_full: f32, for_favor: f32| if full { for_full } else { for_favor };
        let later = if board.ravens >= self.ravens_to_end { 0.3 } else { 1.0 };
        let gained = |more: Goods| later * (worth(goods + more) - worth(goods));
        let cauldron = |stack| {
            let top = self.stack(board, stack)[0];
            f32::from(top.points) - later * INGREDIENT * f32::from(top.cost.ingredients())
        };
        match role {
            Role::WolfKeeper | Role::SnakeHunter | Role::HerbCollector => {
                gained(Goods::of(role as u8, if full { 3 } else { 1 }))
            }
            Role::Alchemist => gained(Goods::of(GOLD, if full { 5 } else { 2 })) - later * INGREDIENT,
            Role::FortuneTeller => either(2.0, 1.0) - later * COIN,
            Role::Assistant => later * (either(3.3, 1.1) * INGREDIENT - COIN),
            Role::Wizard | Role::Witch | Role::Druid => {
                cauldron(role.cauldrons()) + 0.3 - later * (COIN * f32::from(surcharge(full).gold()))
            }
            Role::Warlock if !full => later * COIN,
            Role::Warlock => match board.spell {
                Spell::Copia => later * 3.3 * INGREDIENT,
                Spell::Optio => self.affordable(board, goods).iter().map(cauldron).fold(0.0, f32::max),
                Spell::Lupus | Spell::Serpens | Spell::Herba => 2.0 - later * INGREDIENT,
                spell => cauldron(spell.cauldrons()),
            },
            Role::Cutpurse | Role::BeggingMonk => {
                let price = later * if role == Role::Cutpurse { COIN } else { INGREDIENT };
                if !full {
                    return price * f32::from(owed(board, role, seat).min(1));
                }
                let collected: u16 =
                    self.seating.clockwise(seat).skip(1).map(|other| owed(board, role, other)).sum();
                let lacking = self.shortfall(board, role).saturating_sub(collected);
                let points = f32::from(self.stack(board, role.shelves())[0].points);
                if lacking <= means(role, goods) { points - price * f32::from(lacking) } else { 0.0 }
            }
        }
    }

    /// The gain of every role's full action. With each role a constant, no branch depends on it.
    #[inline(always)]
    fn full_gains(&self, board: &Board, seat: Seat) -> [f32; ROLES as usize] {
        macro_rules! each {
            ($($role:literal)*) => { [$(self.gain(board, seat, Role::new($role), true)),*] };
        }
        each!(0 1 2 3 4 5 6 7 8 9 10 11)
    }

    /// The chance that no seat that has yet to answer takes the role from `seat`.
    #[inline(always)]
    fn chance_to_keep(&self, board: &Board, seat: Seat) -> f32 {
        let later_seats = self.seating.clockwise(seat).skip(1).take_while(|&other| other != board.leader);
        let takes = |other| {
            let possible = self.possible_roles(board, other);
            let holds = f32::from(board.hand_size(other)) / f32::from(possible.len().max(1));
            if possible.contains(board.role as u8) { 0.85 * holds } else { 0.0 }
        };
        later_seats.map(|other| 1.0 - takes(other)).product()
    }

    /// How much `seat` needs each color: what the top cauldrons cost of it, less what it has.
    #[inline(always)]
    fn needs(&self, board: &Board, seat: Seat) -> [f32; 4] {
        dispatch!(Level::baseline(), simd => {
            let mut costs = Goods::NONE.to_vector(simd);
            for stack in 0..METALS.len() as u8 {
                costs = costs.max(self.top(board, stack).map_or(Goods::NONE, |top| top.cost).to_vector(simd));
            }
            let needs = (costs - board.goods(seat).to_vector(simd)).cast_signed();
            needs.widen().0.to_float::<f32x4<_>>().to_array()
        })
    }
}

impl Strategy for WitchsBrew {
    #[inline(always)]
    fn heuristic(
        &self,
        InfoState { seat, public: board, .. }: InfoState<Self>,
        legal: &IdSet,
        rng: Word,
    ) -> u8 {
        match board.phase {
            Phase::Pick | Phase::Lead => {
                // The leader is the likeliest to lose its role, so it leads the one that matters least.
                let (first, keenness, whim) = if board.phase == Phase::Pick {
                    (action::PICK, 1.0, WHIM)
                } else {
                    (action::LEAD, -1.0, 0.1)
                };
                let mut scores = self.full_gains(board, seat);
                for (score, luck) in scores.iter_mut().zip(rng.fractions()) {
                    *score = keenness * *score + whim * luck;
                }
                let offered: Roles = legal.group(first, ROLES);
                first + best_among(offered, scores)
            }
            Phase::ClaimOrFavor => {
                let claims = self.gain(board, seat, board.role, true) * self.chance_to_keep(board, seat)
                    >= self.gain(board, seat, board.role, false);
                if claims { action::CLAIM } else { action::FAVOR }
            }
            Phase::UseOrSkip if self.gain(board, seat, board.role, board.is_full()) >= 0.0 => action::USE,
            Phase::Pay(_) | Phase::ExtraVial => {
                let offered: Colors = legal.group(action::PAY, COLORS);
                action::PAY + best_among(offered, self.needs(board, seat).map(|need| -need))
            }
            Phase::Take => action::TAKE + best_among(Colors::below(COLORS), self.needs(board, seat)),
            Phase::Buy => {
                let offered: Stacks = legal.group(action::BUY, METALS.len() as u8);
                action::BUY + best_of(offered, |stack| self.stack(board, stack)[0].points.into())
            }
            Phase::TopUpOrSkip => action::TOP_UP,
            _ => action::SKIP,
        }
    }

    fn choose_secrets_again(&self, world: &mut WorldOf<Self>, viewer: Seat, choose: Chooser<Self>) {
        self.pick_again(world, viewer, choose);
    }

    /// Whole games are too long and too noisy, so a rollout ends with its set and is judged by wealth.
    fn estimate(
        &self,
        root: &Board,
        World { public: now, .. }: &WorldOf<Self>,
        _memories: &[Picks],
    ) -> Option<[f32; MAX_SEATS]> {
        if now.set == root.set {
            return None;
        }
        let wealth: [f32; MAX_PLAYERS] =
            std::array::from_fn(|seat| f32::from(now.points[seat]) + worth(now.goods[seat]));
        let richest = wealth[..self.seating.size()].iter().copied().fold(0.0, f32::max);
        // A power stands in for `exp`, whose last bit differs between systems and would change games.
        let odds = wealth.map(|wealth| {
            let base = 1.0 / (1.0 + (richest - wealth) / (4.0 * LEAD_SCALE));
            (base * base) * (base * base)
        });
        let (total, players) = (odds[..self.seating.size()].iter().sum::<f32>(), f32::from(self.seating.0));
        Some(std::array::from_fn(|seat| {
            odds.get(seat).map_or(0.0, |odds| (odds / total * players - 1.0) / (players - 1.0))
        }))
    }
}
