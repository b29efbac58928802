//! A round: the deal, the sealed cards, and each seat's turn.

use fearless_simd::Level;
use strum::VariantNames;
use witchcore::game::{
    Ask, Counted, Driver, Ending, GameInfo, Playout, RandomGame, Rules, Seat, Seating, UpTo, names,
    singleton, words,
};
use witchcore::util::bits::IndexUnchecked;
use witchcore::util::counts::Counts;

use super::board::{Board, Claim, Event, Hidden, Next, Phase, Rolls, World, whole_box};
use super::cards::{ActionCards, BOOK, CARDS, KINDS, NUMBERS, PackedKinds, SPECIAL, Verb, Verbs};
use super::places::{FIRST_STASH_SLOT, Places, ROW_LENGTH, ROWS, STASH_LENGTH, Slots, action_name, stash};
use super::{
    DIE, HAND_SIZE, MAX_PLAYERS, MAX_TRICK_ROLLS, PairsLeave, ROUNDS, Reason, StepKind, TricksAndWits,
    action, lanes, outcome,
};

impl Rules for TricksAndWits {
    type Public = Board;
    type Secret = Hidden;
    type Event = Event;

    const STEP_KIND_COUNT: Option<usize> = Some(StepKind::VARIANTS.len());

    #[inline(always)]
    fn seating(&self) -> Seating {
        self.seating
    }

    fn game_info(&self) -> GameInfo {
        let actions = [
            names("play", 1..=NUMBERS),
            words(Verb::VARIANTS),
            words(&["skip"]),
            names("say", KINDS),
            words(&["shadow first", "card first", "pair", "end", "left", "right"]),
            names("row", ROWS),
            (0..FIRST_STASH_SLOT + STASH_LENGTH * self.seating.0).map(action_name).collect(),
        ];
        // A turn has two actions and its Trick rolls, and each of the game's three pairs gives two more.
        // An action takes at most five decisions, and a roll and a mix of five cards.
        let turns = u32::from(ROUNDS * self.seating.0);
        let actions_taken = turns * (2 + u32::from(MAX_TRICK_ROLLS)) + 6;
        GameInfo {
            teams: self.seating.each(|seat| self.team(seat) as u8),
            actions: actions.concat(),
            outcomes: [names("card", KINDS), names("deal", 1..=NUMBERS), names("roll", 1..=6)].concat(),
            step_kinds: words(StepKind::VARIANTS),
            endings: words(Reason::VARIANTS),
            payoff_range: None,
            has_heuristic: true,
            max_decisions: 5 * turns + 3 + 5 * actions_taken,
            max_chance_steps: CARDS as u32
                + u32::from(HAND_SIZE) * turns
                + (1 + u32::from(ROW_LENGTH)) * actions_taken,
            has_secrets: true,
        }
    }

    fn start(&self) -> World {
        let mut places = Places::EMPTY;
        let stashes = (0..self.seating.0)
            .flat_map(|seat| std::iter::repeat_n(stash(seat), 1 + usize::from(self.is_alone(seat))));
        for (card, list) in (0..).zip(stashes.chain([0, 0, 0, 1, 1, 1, 2, 2, 2])) {
            places.insert_unchecked(list, (card, false), false);
        }
        let board = Board {
            places,
            rolls: Rolls::default(),
            mixing: places.occupied,
            phase: Phase::Mix,
            seat: 0,
            turn: 0,
            round: 1,
            played: [0; MAX_PLAYERS],
            chosen: Slots::EMPTY,
            verbs: Verbs::EMPTY,
            second_action: Verbs::EMPTY,
            trick_rolls: 0,
            deck_sizes: self.decks.of_team.map(ActionCards::len),
            removed: PackedKinds::EMPTY,
            leaving: PackedKinds::EMPTY,
            claims: [None; MAX_PLAYERS],
        };
        World {
            public: board,
            secret: Hidden {
                kinds: Hidden::NO_KINDS,
                pool: whole_box(),
                decks: self.decks.of_team,
                ..Hidden::default()
            },
        }
    }

    #[inline(always)]
    fn play<D: Driver<Event>>(&self, world: &mut World, driver: &mut D) -> Result<Ending, D::Pause> {
        loop {
            world.public.phase = match world.public.phase {
                Phase::Mix => self.deal_mix(world, driver)?,
                Phase::Deal(dealt) => self.deal(world, dealt, driver)?,
                Phase::Play => self.seal(world, driver)?,
                Phase::Say => self.say(&mut world.public, driver)?,
                Phase::Point(kind) => self.point(&mut world.public, kind, driver)?,
                Phase::Order => self.order(&mut world.public, driver)?,
                Phase::Verb => self.choose_verb(world, driver)?,
                Phase::Slot => self.act_on_slot(world, driver)?,
                Phase::SecondSlot => self.swap(world, driver)?,
                Phase::PutBack => self.put_back(&mut world.public, driver)?,
                Phase::Row => self.move_to_row(world, driver)?,
                Phase::Side => self.take(world, driver)?,
                Phase::Pair => self.pair(world, driver)?,
                Phase::Roll => self.roll(&mut world.public, driver)?,
                Phase::Leave => self.leave(world, driver),
                Phase::Over(ending) => return Ok(ending),
            }
        }
    }

    #[inline]
    fn ending_reason(&self, world: &World, ending: Ending) -> u8 {
        (if ending.winners == 0 {
            Reason::NoPrize
        } else if (0..self.seating.0).any(|seat| stash_kinds(world, seat).get(SPECIAL) == 2) {
            Reason::Specials
        } else {
            Reason::Book
        }) as u8
    }

    /// Only a pair that leaves last needs [`Board::leaving`], so other games keep the forms of version 1.
    fn stored_version(&self) -> u8 {
        if self.pairs_leave == PairsLeave::Last { 2 } else { 1 }
    }

    #[inline(always)]
    fn turns(&self, world: &World) -> u32 {
        world.public.round.into()
    }

    fn check(&self, world: &World) -> Result<(), &'static str> {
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

impl TricksAndWits {
    #[inline(always)]
    fn deal<D: Driver<Event>>(
        &self,
        World { public: board, secret: hidden }: &mut World,
        mut dealt: u8,
        driver: &mut D,
    ) -> Next<D> {
        loop {
            let (seat, team) = (board.seat, self.team(board.seat));
            // Each draw waits for the one before, so the deck stays in registers unless the game pauses.
            let (mut deck, mut cards) = (hidden.decks[team], board.deck_sizes[team]);
            while dealt < HAND_SIZE {
                if cards == 0 {
                    deck = hidden.hands.iter().fold(self.decks.of_team[team], |deck, &hand| deck - hand);
                    cards = deck.len();
                    driver.emit(Event::Refilled { team: team as u8 });
                }
                let ask =
                    Ask::chance(team as u8, StepKind::Deal as u8, outcome::DEAL).remaining(HAND_SIZE - dealt);
                let card =
                    driver.ask(ask.seen_by(singleton(seat)), Counted(deck, cards)).inspect_err(|_| {
                        (board.phase, hidden.decks[team], board.deck_sizes[team]) =
                            (Phase::Deal(dealt), deck, cards);
                    })?;
                hidden.hands.at_unchecked_mut(seat).insert(card);
                driver.emit(Event::Dealt { seat, card });
                (deck, cards, dealt) = (deck ^ ActionCards::only(card), cards - 1, dealt + 1);
            }
            (hidden.decks[team], board.deck_sizes[team]) = (deck, cards);
            (board.seat, dealt) = (self.seating.after(seat, 1), 0);
            if board.seat == 0 {
                return Ok(Phase::Play);
            }
        }
    }

    #[inline(always)]
    fn seal<D: Driver<Event>>(&self, world: &mut World, driver: &mut D) -> Next<D> {
        let World { public: board, secret: hidden } = world;
        while board.seat < self.seating.0 {
            let seat = board.seat;
            let ask = Ask::seat(seat, StepKind::Play as u8, action::PLAY).seen_by(singleton(seat));
            let number = 1 + driver.ask(ask, hidden.hands.at_unchecked(seat))?;
            *hidden.sealed.at_unchecked_mut(seat) = number;
            driver.emit(Event::Sealed { seat, number });
            board.seat += 1;
        }
        (board.played, hidden.hands) =
            (std::mem::take(&mut hidden.sealed), [ActionCards::EMPTY; MAX_PLAYERS]);
        driver.emit(Event::Shown { played: board.played });
        Ok(self.next_turn(world, 0))
    }

    /// Starts the turn of the lowest card above `number`, or else ends the round.
    #[inline(always)]
    pub(super) fn next_turn(&self, world: &mut World, number: u8) -> Phase {
        let board = &mut world.public;
        // A sort key with the seat in its low byte. The subtraction wraps for all cards up to `number`.
        let key =
            |seat: Seat| u16::from_le_bytes([seat, board.played.at_unchecked(seat).wrapping_sub(number + 1)]);
        let [seat, gap] = key(0).min(key(1)).min(key(2).min(key(3))).to_le_bytes();
        board.trick_rolls = 0;
        if gap < NUMBERS {
            (board.turn, board.seat) = (seat, seat);
            return if self.talk && !self.is_alone(board.seat) {
                Phase::Say
            } else {
                self.first_action(board)
            };
        }
        (board.played, board.turn, board.seat) = ([0; MAX_PLAYERS], 0, 0);
        if board.round == self.last_round {
            return Phase::Over(Ending { truncated: self.last_round < ROUNDS, ..self.ending(world) });
        }
        board.round += 1;
        Phase::Deal(0)
    }

    #[inline(always)]
    fn first_action(&self, board: &mut Board) -> Phase {
        if self.is_alone(board.turn) {
            Phase::Order
        } else {
            board.offer(self.decks.verbs(played(board) - 1))
        }
    }

    #[inline(always)]
    fn say<D: Driver<Event>>(&self, board: &mut Board, driver: &mut D) -> Next<D> {
        let choice = driver
            .ask(Ask::seat(board.seat, StepKind::Say as u8, action::SKIP), UpTo(1 + KINDS.len() as u8))?;
        Ok(choice.checked_sub(1).map_or_else(|| self.first_action(board), Phase::Point))
    }

    #[inline(always)]
    fn point<D: Driver<Event>>(&self, board: &mut Board, kind: u8, driver: &mut D) -> Next<D> {
        let slot = self.ask_slot(board.seat, StepKind::Point, board.places.occupied, driver)?;
        board.claims[usize::from(board.seat)] = Some(Claim { kind, card: board.places.card(slot) });
        Ok(self.first_action(board))
    }

    #[inline(always)]
    fn order<D: Driver<Event>>(&self, board: &mut Board, driver: &mut D) -> Next<D> {
        let first =
            driver.ask(Ask::seat(board.seat, StepKind::Order as u8, action::SHADOW_FIRST), UpTo(2))?;
        let actions = [self.shadow[usize::from(board.round - 1)].only(), self.decks.verbs(played(board) - 1)];
        board.second_action = actions[usize::from(first == 0)];
        Ok(board.offer(actions[usize::from(first != 0)]))
    }

    #[inline(always)]
    fn roll<D: Driver<Event>>(&self, board: &mut Board, driver: &mut D) -> Next<D> {
        let face = driver.ask(Ask::chance(DIE, StepKind::Roll as u8, outcome::ROLL), UpTo(6))?;
        Ok(board.offer(self.die[usize::from(face)].only()))
    }

    /// What follows a finished action: a waiting roll, a pair's leaving, the second action, a new pair, or the
    /// next turn.
    #[inline(always)]
    pub(super) fn after_action(&self, world: &mut World) -> Phase {
        let board = &mut world.public;
        (board.verbs, board.chosen) = (Verbs::EMPTY, Slots::EMPTY);
        while let Some(roll) = board.rolls.pop() {
            if !roll.for_trick || board.trick_rolls < MAX_TRICK_ROLLS {
                board.trick_rolls += u8::from(roll.for_trick);
                board.seat = roll.seat;
                return Phase::Roll;
            }
        }
        board.seat = board.turn;
        if !board.leaving.is_empty() {
            Phase::Leave
        } else if !board.second_action.is_empty() {
            let verbs = std::mem::take(&mut board.second_action);
            board.offer(verbs)
        } else if board.places.len(stash(board.seat)) >= 2 {
            Phase::Pair
        } else {
            self.next_turn(world, played(&world.public))
        }
    }

    #[inline]
    pub(super) fn ending(&self, world: &World) -> Ending {
        let holder =
            |kind, count| (0..self.seating.0).find(|&seat| stash_kinds(world, seat).get(kind) == count);
        Ending::won_by(holder(SPECIAL, 2).or_else(|| holder(BOOK, 1)).map_or(0, |seat| self.teammates(seat)))
    }
}

/// The number on the card of the seat whose turn it is.
#[inline(always)]
pub fn played(board: &Board) -> u8 {
    board.played.at_unchecked(board.turn)
}

/// The kinds in a stash, with its empty slots as a kind of their own.
#[inline(always)]
pub fn stash_kinds(World { public: board, secret: hidden }: &World, seat: Seat) -> Counts<1> {
    let [left, middle, right] = board.places.list(stash(seat));
    Counts::one(hidden.kind(left)) + Counts::one(hidden.kind(middle)) + Counts::one(hidden.kind(right))
}
