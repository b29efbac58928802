//! A game with heap state, payoffs, no heuristic and a large observation, whose rules can be made to fail.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use witchcore::batch::{AnyVecEnv, Batch, Orders, VecEnvSetup};
use witchcore::bots::network::{Layer, Network};
use witchcore::bots::{Bot, Policy};
use witchcore::game::table::{Group, Show, Table, TableWriter};
use witchcore::game::{
    Ask, Driver, EVERYONE, Edit, Ending, GameInfo, InfoState, Knowledge, ObservationWriter, Payoffs, Rules,
    Seat, Seating, Seats, Strategy, UpTo, World, WorldOf, names, singleton, words,
};
use witchcore::play::AnyState;
use witchcore::run::{AnyRunner, Columns, Method, Run, Schedule};
use witchcore::step::{ChanceMode, EventReader};
use witchcore::util::bits::IdSet;
use witchcore::util::rng::{Stream, Word};
use witchcore::{AnyEngine, Error, Result};

const FOLD: u8 = 0;
const LOW: u8 = 1;
const HIGH: u8 = 2;
const PADDING: usize = 3000;

/// Each of three seats is dealt a number from 0 to 4 in secret, and then bids. A seat that folds loses to
/// the others. If none does, each is paid 100 for each point of its number above 2, and twice that for `high`.
#[derive(Clone, Default)]
struct Stakes {
    /// The rules fail when all bid `high`.
    is_faulty: bool,
    delay: Duration,
    events_made: Arc<AtomicUsize>,
}

type Numbers = Vec<u8>;

impl Rules for Stakes {
    /// How many numbers are dealt, and the bids.
    type Public = (u8, Numbers);
    type Secret = Numbers;
    /// A seat and its number.
    type Event = Box<[u8]>;

    fn seating(&self) -> Seating {
        Seating(3)
    }

    fn game_info(&self) -> GameInfo {
        GameInfo {
            teams: vec![0, 1, 2],
            actions: words(&["fold", "low", "high"]),
            outcomes: [names("number", 0..5), words(&["deal nothing"])].concat(),
            step_kinds: words(&["deal", "bid"]),
            endings: [names("unused", 0..30), words(&["fold", "paid"])].concat(),
            max_decisions: 3,
            max_chance_steps: 3,
            payoff_range: Some((-400, 400)),
            has_heuristic: false,
            has_secrets: true,
        }
    }

    fn start(&self) -> WorldOf<Self> {
        World { public: (0, Vec::new()), secret: Vec::new() }
    }

    fn play<D: Driver<Box<[u8]>>>(
        &self,
        world: &mut WorldOf<Self>,
        driver: &mut D,
    ) -> Result<Ending, D::Pause> {
        let World { public: (dealt, bids), secret: numbers } = world;
        while *dealt < 3 {
            numbers.push(driver.ask(Ask::chance(0, 0, 0).seen_by(singleton(*dealt)).named_by(5), UpTo(5))?);
            if driver.is_heard() {
                self.events_made.fetch_add(1, Relaxed);
                driver.emit([*dealt, numbers[usize::from(*dealt)]].into());
            }
            *dealt += 1;
        }
        while bids.len() < 3 && !bids.contains(&FOLD) {
            bids.push(driver.ask(Ask::seat(bids.len() as Seat, 1, 0), UpTo(3))?);
        }
        std::thread::sleep(self.delay);
        Ok(match bids[..] {
            [HIGH, HIGH, HIGH] if self.is_faulty => Ending::BROKEN,
            [.., FOLD] => Ending::won_by(0b111 ^ singleton(bids.len() as Seat - 1)),
            _ => Ending::won_by(0b001),
        })
    }

    fn ending_reason(&self, world: &WorldOf<Self>, _ending: Ending) -> u8 {
        if world.public.1.contains(&FOLD) { 30 } else { 31 }
    }

    fn payoffs(&self, World { public: (_, bids), secret }: &WorldOf<Self>) -> Option<Payoffs> {
        let payoff =
            |seat| bids.get(seat).map_or(0, |&bid| 100 * i32::from(bid) * (i32::from(secret[seat]) - 2));
        (!bids.contains(&FOLD)).then(|| std::array::from_fn(|seat: usize| payoff(seat)))
    }

    fn fault(&self, _world: &WorldOf<Self>) -> Option<String> {
        Some("the pot overflows".into())
    }

    fn check(&self, _world: &WorldOf<Self>) -> Result<(), &'static str> {
        Ok(())
    }
}

impl Knowledge for Stakes {
    type Memory = Vec<Box<[u8]>>;

    fn blank_memory(&self) -> Self::Memory {
        Vec::new()
    }

    fn witnesses(event: &Box<[u8]>) -> Seats {
        singleton(event[0])
    }

    fn remember(&self, memory: &mut Self::Memory, event: &Box<[u8]>) {
        memory.push(event.clone());
    }

    fn uncover(&self, memory: &mut Self::Memory, seats: Seats, world: &WorldOf<Self>) {
        let shown =
            (0..).zip(&world.secret).filter(|&(seat, _)| seats == EVERYONE || seats == singleton(seat));
        memory.extend(shown.map(|(seat, &number)| [seat, number].into()));
    }

    fn fits(&self, memory: &Self::Memory, _seat: Seat, world: &WorldOf<Self>) -> bool {
        memory.iter().all(|seen| world.secret[usize::from(seen[0])] == seen[1])
    }

    fn sampler(&self, info_state: InfoState<Self>) -> impl Fn(&mut Stream) -> Numbers {
        move |stream| {
            let mut numbers: Numbers = (0..info_state.public.0).map(|_| stream.below(5) as u8).collect();
            info_state.memory.iter().for_each(|seen| numbers[usize::from(seen[0])] = seen[1]);
            numbers
        }
    }

    fn table_field(
        &self,
        table: Table<Self::Public, Self::Memory>,
        name: &str,
        out: &mut dyn TableWriter,
    ) -> Option<()> {
        (name == "numbers").then(|| {
            out.group(Group::Pairs, &mut |out| {
                for seen in table.memory {
                    seen[0].show(out);
                    out.group(Group::Tuple, &mut |out| {
                        [seen[1].into(), -1_i64 << 40].iter().for_each(|item| item.show(out))
                    });
                }
            })
        })
    }

    fn observe(&self, _seating: Seating, info_state: InfoState<Self>, writer: &mut impl ObservationWriter) {
        writer.field(&String::from("padding"), &[PADDING]);
        writer.put_bytes(&[7; PADDING]);
        writer.one_of("number", 5, info_state.memory.first().map(|seen| seen[1]));
    }
}

impl Edit for Stakes {}

impl Strategy for Stakes {
    fn heuristic(&self, _info_state: InfoState<Self>, _legal: &IdSet, _rng: Word) -> u8 {
        unreachable!("the game has no heuristic")
    }
}

fn load(is_faulty: bool) -> Arc<dyn AnyEngine> {
    witchcore::erase(Stakes { is_faulty, ..Stakes::default() }).unwrap()
}

fn after(engine: &Arc<dyn AnyEngine>, steps: &[u8]) -> Box<dyn AnyState> {
    let mut state = engine.clone().new_state(0, ChanceMode::Manual).unwrap();
    steps.iter().for_each(|&id| state.apply(id).unwrap());
    state
}

fn run(runner: &dyn AnyRunner, threads: usize) -> Run<'_> {
    Run { runner, schedule: Schedule::new(3, 1, 0), threads }
}

fn returns(runner: &dyn AnyRunner, games: usize) -> Result<Vec<f32>> {
    let mut returns = vec![0.0; 3 * games];
    let (winners, decisions) = (&mut vec![false; 3 * games], &mut vec![0; games]);
    let columns = Columns { returns: &mut returns, winners, decisions, truncated: &mut vec![false; games] };
    run(runner, 2).fill(columns, &|| false).map(|()| returns)
}

/// A bot that plays at random, but pauses at each move as other bots do.
fn salted() -> Bot {
    Bot { policy: Policy::Random, salt: 1 }
}

fn mcts() -> Bot {
    Policy::Mcts { iterations: 600 }.into()
}

fn fault<T>(result: Result<T>) -> (String, Vec<String>) {
    let Err(Error::Rules { cause, steps }) = result else { panic!("the rules should have failed") };
    assert!(cause.starts_with("the pot overflows"));
    (cause, steps)
}

/// Resets two envs, or has both make a move. Gives the rewards and the observations.
fn step(env: &mut dyn AnyVecEnv, action: Option<u8>) -> Result<([f32; 6], Vec<u8>)> {
    let (mut rewards, mut observations) = ([0.0; 6], vec![9; 2 * (PADDING + 11)]);
    let batch = Batch {
        final_observations: &mut observations.clone(),
        observations: &mut observations,
        masks: &mut [false; 6],
        seats: &mut [0; 2],
        rewards: &mut rewards,
        terminated: &mut [false; 2],
        truncated: &mut [false; 2],
    };
    match action {
        Some(id) => env.step(
            &Orders { actions: vec![id.into(); 2], waiting: vec![], resigning: vec![] },
            batch,
            &|| false,
        ),
        None => env.reset(None, batch, &|| false),
    }
    .map(|()| (rewards, observations))
}

fn two_envs(is_faulty: bool) -> Box<dyn AnyVecEnv> {
    let setup = VecEnvSetup { envs: 2, seed: 1, opponents: vec![], seat: None, threads: 1 };
    load(is_faulty).new_vec_env(setup).unwrap()
}

#[test]
fn states_and_views_return_payoffs_or_shares() {
    let engine = load(false);
    assert_eq!(after(&engine, &[4, 0, 3, HIGH]).returns(), [0.0; 6]);
    assert_eq!(after(&engine, &[4, 0, 3, HIGH, FOLD]).returns()[..3], [0.5, -1.0, 0.5]);
    let mut state =
        engine.clone().decode_state(&after(&engine, &[4, 0, 3, HIGH, LOW, LOW]).encode()).unwrap();
    let view = engine.clone().decode_view(&state.view(1).encode()).unwrap();
    let sample = view.sample(1, ChanceMode::Auto).unwrap();
    for returns in [state.returns(), view.returns(), sample.returns()] {
        assert_eq!(returns[..3], [400.0, -200.0, 100.0]);
    }
    assert!((0..130).all(|seed| engine.audit(seed).is_ok()));
}

#[test]
fn hidden_steps_are_named_and_pairs_become_objects() {
    let mut state = after(&load(false), &[4, 0, 3]);
    let events: Vec<_> =
        state.view(1).events(&mut EventReader::default()).into_iter().map(|(_, text)| text).collect();
    assert_eq!(events, ["deal ?", "number 0", "deal ?"]);
    assert_eq!(
        state.table().json(&["numbers".into()]).unwrap(),
        r#"{"numbers":{"0":[4,-1099511627776],"1":[0,-1099511627776],"2":[3,-1099511627776]}}"#
    );
}

#[test]
fn tallies_are_the_sums_of_the_rows_on_any_threads() {
    let engine = load(false);
    let mut runners = vec![after(&engine, &[4, 0, 3]).view(0).runner(Some(HIGH), &[], Method::default())];
    runners
        .extend([vec![], vec![salted(); 3]].map(|bots| after(&engine, &[]).runner(&bots, Method::default())));
    for runner in runners {
        let (rows, tally) =
            (returns(&*runner, 5000).unwrap(), run(&*runner, 1).tally(5000, &|| false).unwrap());
        assert_eq!(tally, run(&*runner, 3).tally(5000, &|| false).unwrap());
        assert_eq!(returns(&*runner, 20).unwrap(), rows[..60]);
        assert!(rows.contains(&400.0) && rows.contains(&0.5));
        assert_eq!(tally.by_reason()[30] + tally.by_reason()[31], 5000);
        for (seat, moments) in tally.moments(3).into_iter().enumerate() {
            let parts = || rows[seat..].iter().step_by(3).map(|&value| (60.0 * value) as i128);
            assert_eq!(moments, [1, 2, 3].map(|power| parts().map(|part| part.pow(power)).sum::<i128>()));
        }
    }
}

#[test]
fn a_batch_is_paid_and_writes_large_observations() {
    let mut env = two_envs(false);
    let (_, observations) = step(&mut *env, None).unwrap();
    let views: Vec<_> = (0..2).flat_map(|index| env.view(index).observation()).collect();
    assert_eq!(observations, views);
    let (rewards, _) = (0..3).map(|_| step(&mut *env, Some(HIGH)).unwrap()).last().unwrap();
    let returns = [0, 1].map(|index| env.copy_state(index, true).unwrap().returns()[..3].to_vec()).concat();
    assert_eq!(rewards.map(f64::from), returns[..]);
    assert!(rewards.iter().any(|reward| reward.abs() >= 200.0));
}

#[test]
fn search_needs_no_heuristic_and_values_moves_in_points() {
    let engine = load(false);
    let analysis = after(&engine, &[4, 0, 4, LOW, LOW]).view(2).analyze(&mcts(), 1, &|| false).unwrap();
    assert_eq!((analysis.best(), analysis.moves()[0].value), (HIGH, Some(400.0)));
    assert!(analysis.moves().iter().all(|each| each.weight > 0.01), "exploration has the game's scale");
    assert_eq!(
        after(&engine, &[0, 4, 4]).view(0).choose(&mcts(), 1, &mut Default::default(), &|| false).unwrap(),
        FOLD
    );
    let runner = after(&engine, &[]).runner(&vec![Policy::Heuristic.into(); 3], Method::default());
    assert!(returns(&*runner, 1).unwrap_err().to_string().contains("no heuristic"));
}

#[test]
fn a_network_reads_a_large_observation() {
    let mut layer = Layer { weights: vec![0.0; (PADDING + 11) * 6], bias: vec![0.0; 6] };
    layer.weights[(PADDING + 10) * 6 + usize::from(HIGH)] = 50.0;
    let network = Arc::new(Network::new(vec![layer], Default::default()).unwrap());
    let (engine, bot) = (load(false), Bot::from(Policy::Network(network)));
    let weights = [4, 3].map(|number| {
        after(&engine, &[number, 0, 0]).view(0).analyze(&bot, 1, &|| false).unwrap().moves()[0].weight
    });
    assert!(weights[0] > 0.99 && weights[1] < 0.34);
}

#[test]
fn events_are_made_only_for_those_who_listen() {
    let rules = Stakes::default();
    let (made, engine) = (rules.events_made.clone(), witchcore::erase(rules).unwrap());
    for bots in [vec![], vec![salted(); 3]] {
        returns(&*after(&engine, &[]).runner(&bots, Method::default()), 10).unwrap();
    }
    let mut state = after(&engine, &[1, 2, 3]);
    assert_eq!(made.load(Relaxed), 0);
    state.view(0);
    assert_eq!(made.load(Relaxed), 3);
}

#[test]
fn a_step_that_breaks_the_rules_changes_nothing() {
    let mut state = after(&load(true), &[4, 0, 3, HIGH, HIGH]);
    let (before, view) = (state.encode(), state.view(2).encode());
    let error = state.apply(HIGH).unwrap_err();
    assert_eq!(
        error.to_string(),
        "the pot overflows\nafter these steps: number 4, number 0, number 3, high, high, high"
    );
    assert_eq!((state.encode(), state.view(2).encode()), (before, view));
    state.apply(LOW).unwrap();
    assert_eq!(state.returns()[2], 100.0);
}

#[test]
fn runs_batches_and_audits_give_the_steps_to_a_fault() {
    let engine = load(true);
    let mut faults = vec![fault((0..500).try_for_each(|seed| engine.audit(seed).map(drop)))];
    for bots in [vec![], vec![salted(); 3]] {
        let runner = after(&engine, &[4]).runner(&bots, Method::default());
        faults.extend([fault(returns(&*runner, 500)), fault(run(&*runner, 2).tally(5000, &|| false))]);
        let runner = after(&engine, &[4, 0, 3]).view(0).runner(Some(HIGH), &bots, Method::default());
        let (cause, steps) = fault(returns(&*runner, 500));
        assert!(cause.contains("sampled") && steps == ["high"; 3]);
    }
    let mut env = two_envs(true);
    step(&mut *env, None).unwrap();
    faults.push(fault((0..3).try_for_each(|_| step(&mut *env, Some(HIGH)).map(drop))));
    for (_, steps) in faults {
        assert_eq!(steps[3..], ["high"; 3]);
    }
}

#[test]
fn a_fault_in_a_search_gives_the_steps_to_its_root() {
    let engine = load(true);
    let (cause, steps) =
        fault(
            after(&engine, &[4, 4, 4, HIGH]).view(1).choose(&mcts(), 1, &mut Default::default(), &|| false),
        );
    assert!(cause.contains("search"));
    assert_eq!(steps, ["deal ?", "number 4", "deal ?", "high"], "a view's error shows no secret");
    let runner = after(&engine, &[4, 4, 4]).runner(&vec![mcts(); 3], Method::default());
    let (cause, steps) = fault(returns(&*runner, 1));
    assert!(cause.contains("search") && steps == ["number 4"; 3]);
}

#[test]
fn slow_random_games_stop_between_any_two() {
    let engine = witchcore::erase(Stakes { delay: Duration::from_millis(2), ..Stakes::default() }).unwrap();
    let (runner, looks) = (after(&engine, &[]).runner(&[], Method::default()), AtomicUsize::new(0));
    let mut playouts = [Default::default(); 100];
    let stop = || looks.fetch_add(1, Relaxed) == 4;
    let result = runner.play(&Schedule::new(3, 1, 0), 0, &mut playouts, &mut Vec::new(), &stop);
    assert!(matches!(result, Err(Error::Interrupted)));
    assert_eq!(playouts.iter().filter(|playout| playout.decisions > 0).count(), 5);
}
