//! A set: the spell, the picks, and rounds until all hands are empty.

use fearless_simd::Level;
use strum::VariantNames;
use witchcore::game::{
    Ask, Driver, Ending, GameInfo, Playout, RandomGame, Rules, Seating, Seats, UpTo, World, WorldOf, names,
    singleton, words,
};
use witchcore::util::bits::mask_where;

use super::board::{Board, Phase, Picked, RoleSets};
use super::cards::{ALL_ROLES, METALS, Role, Roles, SPELLS, STACKS, Spell, Spells};
use super::goods::{COLORS, GOLD, GOODS, Goods};
use super::{BARS, BOOKS, HAND_SIZE, MAX_PLAYERS, Reason, StepKind, WitchsBrew, action, lanes, outcome};

impl Rules for WitchsBrew {
    type Public = Board;
    type Secret = RoleSets;
    type Event = Picked;

    const STEP_KIND_COUNT: Option<usize> = Some(StepKind::VARIANTS.len());

    #[inline(always)]
    fn seating(&self) -> Seating {
        self.seating
    }

    fn game_info(&self) -> GameInfo {
        let colors = &GOODS[..COLORS.into()];
        let actions = [
            names("pick", Role::VARIANTS),
            names("lead", Role::VARIANTS),
            words(&["claim", "favor", "use", "skip", "top up"]),
            names("pay", colors),
            names("take", colors),
            names("buy", METALS),
        ];
        let (players, sets) = (u32::from(self.seating.0), u32::from(self.max_sets));
        // A card is picked, played and used, and needs at most three more choices that pay nothing.
        // It brings at most three ingredients, and each ingredient is paid at most once.
        let max_decisions = players * (3 + sets * u32::from(HAND_SIZE) * 9);
        GameInfo {
            teams: self.seating.each(|seat| seat),
            actions: actions.concat(),
            outcomes: [names("spell", Spell::VARIANTS), names("bar", Role::VARIANTS)].concat(),
            step_kinds: words(StepKind::VARIANTS),
            endings: words(Reason::VARIANTS),
            payoff_range: None,
            has_heuristic: true,
            max_decisions,
            max_chance_steps: sets.min(SPELLS.into()) + sets * u32::from(self.bars()),
            has_secrets: true,
        }
    }

    fn start(&self) -> WorldOf<Self> {
        let goods = (0..COLORS).fold(Goods::of(GOLD, 2), |goods, color| goods + Goods::of(color, 1));
        let board = Board {
            goods: [goods; MAX_PLAYERS],
            points: [0; MAX_PLAYERS],
            hand_sizes: [0; MAX_PLAYERS],
            played: RoleSets::default(),
            led: Roles::EMPTY,
            won: [0; STACKS],
            ravens: 0,
            piles: [0; 2],
            book_places: [0; SPELLS as usize],
            spell: Spell::Copia,
            barred: Roles::EMPTY,
            bar_deck: ALL_ROLES,
            set: 1,
            phase: Phase::Spell,
            seat: 0,
            remaining: 0,
            role: Role::WolfKeeper,
            leader: 0,
            holder: 0,
            eased: 0,
        };
        World { public: board, secret: RoleSets::default() }
    }

    #[inline(always)]
    fn play<D: Driver<Picked>>(&self, world: &mut WorldOf<Self>, driver: &mut D) -> Result<Ending, D::Pause> {
        let World { public: board, secret: hands } = world;
        loop {
            let next = match board.phase {
                Phase::Spell => Some(self.open_book(board, driver)?),
                Phase::Bar => Some(self.bar(board, driver)?),
                Phase::Pick => Some(self.pick(board, hands, driver)?),
                Phase::Lead => Some(self.lead(board, hands, driver)?),
                Phase::ClaimOrFavor => Some(self.claim_or_favor(board, hands, driver)?),
                Phase::UseOrSkip => self.use_or_skip(board, driver)?,
                Phase::Pay(purpose) => self.pay(board, purpose, driver)?,
                Phase::ExtraVial => self.extra_vial(board, driver)?,
                Phase::Take => self.take(board, driver)?,
                Phase::Buy => self.buy(board, driver)?,
                Phase::TopUpOrSkip => self.top_up_or_skip(board, driver)?,
                Phase::Over(ending) => return Ok(ending),
            };
            // No next phase means that a favor or the full action is finished.
            board.phase = match next {
                Some(phase) => phase,
                None if board.is_full() => self.end_round(board, hands),
                None => self.call_next_seat(board, hands),
            };
        }
    }

    #[inline]
    fn ending_reason(&self, _world: &WorldOf<Self>, ending: Ending) -> u8 {
        (if ending.truncated { Reason::MaxSets } else { Reason::Ravens }) as u8
    }

    #[inline(always)]
    fn turns(&self, world: &WorldOf<Self>) -> u32 {
        world.public.set.into()
    }

    fn check(&self, world: &WorldOf<Self>) -> Result<(), &'static str> {
        self.check_invariants(world)
    }

    fn play_in_lanes(
        &self,
        start: &RandomGame<Self>,
        level: Level,
        seeds: impl Fn(usize) -> u64,
        playouts: &mut [Playout],
    ) -> bool {
        lanes::play(self, start, level, &seeds, playouts)
    }
}

impl WitchsBrew {
    /// How many roles are barred in each set.
    pub(super) fn bars(&self) -> u8 {
        if self.barred_roles { MAX_PLAYERS as u8 - self.seating.0 } else { 0 }
    }

    #[inline(always)]
    fn open_book<D: Driver<Picked>>(&self, board: &mut Board, driver: &mut D) -> Result<Phase, D::Pause> {
        let place = ((board.set - 1) % u16::from(SPELLS)) as u8 + 1;
        board.spell = match board.book_at(place) {
            Some(spell) => spell,
            None => {
                let unseen = Spells::from_fn(SPELLS, |spell| board.book_places[usize::from(spell)] == 0);
                Spell::new(driver.ask(Ask::chance(BOOKS, StepKind::Spell as u8, outcome::SPELL), unseen)?)
            }
        };
        board.book_places[board.spell as usize] = place;
        board.remaining = self.bars().into();
        Ok(Phase::Bar)
    }

    #[inline(always)]
    fn bar<D: Driver<Picked>>(&self, board: &mut Board, driver: &mut D) -> Result<Phase, D::Pause> {
        while board.remaining > 0 {
            let ask = Ask::chance(BARS, StepKind::Bar as u8, outcome::BAR).remaining(board.remaining);
            let role = Roles::only(driver.ask(ask, board.bar_deck)?);
            board.barred |= role;
            board.bar_deck = if board.bar_deck == role { ALL_ROLES } else { board.bar_deck ^ role };
            board.remaining -= 1;
        }
        board.remaining = HAND_SIZE.into();
        Ok(Phase::Pick)
    }

    #[inline(always)]
    fn pick<D: Driver<Picked>>(
        &self,
        board: &mut Board,
        hands: &mut RoleSets,
        driver: &mut D,
    ) -> Result<Phase, D::Pause> {
        loop {
            let seat = board.seat;
            let mut free = ALL_ROLES - board.barred - hands.of(seat);
            while board.remaining > 0 {
                let ask = Ask::seat(seat, StepKind::Pick as u8, action::PICK)
                    .remaining(board.remaining)
                    .seen_by(singleton(seat));
                let role = driver.ask(ask, free)?;
                free.toggle(role);
                hands.toggle(seat, role);
                board.hand_sizes[usize::from(seat)] += 1;
                driver.emit(Picked { seat, role, first: board.remaining == u16::from(HAND_SIZE) });
                board.remaining -= 1;
            }
            if seat + 1 == self.seating.0 {
                board.seat = board.leader;
                return Ok(Phase::Lead);
            }
            (board.seat, board.remaining) = (seat + 1, HAND_SIZE.into());
        }
    }

    #[inline(always)]
    fn lead<D: Driver<Picked>>(
        &self,
        board: &mut Board,
        hands: &mut RoleSets,
        driver: &mut D,
    ) -> Result<Phase, D::Pause> {
        let role =
            driver.ask(Ask::seat(board.seat, StepKind::Lead as u8, action::LEAD), hands.of(board.seat))?;
        (board.role, board.led) = (Role::new(role), board.led | Roles::only(role));
        show_role(board, hands);
        Ok(self.call_next_seat(board, hands))
    }

    #[inline(always)]
    fn claim_or_favor<D: Driver<Picked>>(
        &self,
        board: &mut Board,
        hands: &mut RoleSets,
        driver: &mut D,
    ) -> Result<Phase, D::Pause> {
        let claims = driver.ask(Ask::seat(board.seat, StepKind::Claim as u8, action::CLAIM), UpTo(2))? == 0;
        if claims {
            board.holder = board.seat;
        } else if self.can_use(board, board.role, board.goods(board.seat), false) {
            return Ok(Phase::UseOrSkip);
        }
        Ok(self.call_next_seat(board, hands))
    }

    /// Asks the next seat that has the role, or else its holder.
    #[inline(always)]
    fn call_next_seat(&self, board: &mut Board, hands: &mut RoleSets) -> Phase {
        if let Some(seat) = hands.next_with(board.role, board.seat) {
            board.seat = seat;
            show_role(board, hands);
            return Phase::ClaimOrFavor;
        }
        board.seat = board.holder;
        if self.can_use(board, board.role, board.goods(board.seat), true) {
            Phase::UseOrSkip
        } else {
            self.end_round(board, hands)
        }
    }

    #[inline(always)]
    fn end_round(&self, board: &mut Board, hands: &RoleSets) -> Phase {
        (board.role, board.eased) = (Role::WolfKeeper, 0);
        if hands.is_empty() {
            return self.end_set(board);
        }
        let leader = hands.first_from_unchecked(board.holder);
        (board.leader, board.holder, board.seat) = (leader, leader, leader);
        Phase::Lead
    }

    #[inline]
    fn end_set(&self, board: &mut Board) -> Phase {
        (board.leader, board.seat) = (board.holder, 0);
        if board.ravens >= self.ravens_to_end || board.set == self.max_sets {
            let standing = |seat| {
                (board.points[usize::from(seat)], board.goods(seat).ingredients() + board.goods(seat).gold())
            };
            let best = (0..self.seating.0).map(standing).max();
            let winners = mask_where(self.seating.0, |seat| Some(standing(seat)) == best) as Seats;
            return Phase::Over(Ending { winners, truncated: board.ravens < self.ravens_to_end });
        }
        board.set += 1;
        (board.played, board.led, board.barred) = (RoleSets::default(), Roles::EMPTY, Roles::EMPTY);
        Phase::Spell
    }
}

/// The seat that is asked lays the round's role on the table.
#[inline(always)]
fn show_role(board: &mut Board, hands: &mut RoleSets) {
    hands.toggle(board.seat, board.role as u8);
    board.played.toggle(board.seat, board.role as u8);
    board.hand_sizes[usize::from(board.seat)] -= 1;
}
