//! Vector lanes play exactly the games of the scalar rules, and the kit does what plain numbers do.

use fearless_simd::{Simd, dispatch};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use witchcore::game::{Ask, Choices, Driver, LANE_BATCH, Playout, RandomGame, Rules, Who};
use witchcore::util::cpu::{Portable, instruction_sets};
use witchcore::util::lanes::{Bytes, Mask, Pile, Ring, Set, SortedPile, Words};
use witchcore::util::rng::{ChanceRng, Key, Stream, game_seed};
use witchcore_games::brew_and_fool::BrewAndFool;
use witchcore_games::schoko_hexe::SchokoHexe;
use witchcore_games::tricks_and_wits::TricksAndWits;
use witchcore_games::witchs_brew::WitchsBrew;

/// Plays some steps at random, and then pauses.
struct Walk {
    steps: u64,
    chance_rng: ChanceRng,
    decisions: u32,
    stream: Stream,
}

impl<Event> Driver<Event> for Walk {
    type Pause = ();

    fn ask(&mut self, ask: Ask, choices: impl Choices) -> Result<u8, ()> {
        self.steps = self.steps.checked_sub(1).ok_or(())?;
        match ask.who {
            Who::Seat(_) => self.decisions += 1,
            Who::Chance(source) => _ = self.chance_rng.next_word(source),
        }
        Ok(choices.pick(self.stream.word(), Portable))
    }
}

/// Compares `games` games from the position after `steps` steps, and gives them if lanes played them.
fn compare<G: Rules + DeserializeOwned>(setup: &Value, steps: u64, games: usize) -> Vec<Playout> {
    let rules: G = serde_json::from_value(setup.clone()).unwrap();
    let mut world = rules.start();
    let mut walk = Walk { steps, chance_rng: ChanceRng::new(0), decisions: 0, stream: Stream::new(steps) };
    let _ = rules.play(&mut world, &mut walk);
    let (start, seeds) =
        (RandomGame::new(world, walk.chance_rng, walk.decisions), |index| game_seed(5, index as u64));
    let (_, best) = instruction_sets()[0];
    let expected: Vec<_> =
        (0..games).map(|index| start.with_seed(seeds(index)).finish(&rules, best)).collect();
    for (name, level) in instruction_sets() {
        let mut playouts = vec![Playout { decisions: u32::MAX, ..Playout::default() }; games];
        if !rules.play_in_lanes(&start, level, seeds, &mut playouts) {
            return Vec::new();
        }
        assert_eq!(playouts, expected, "{name}, after {steps} steps of {setup}");
    }
    expected
}

/// Compares many setups from the opening and from mid-game. The games must end in every way but the `unreached`.
fn compare_setups<G: Rules + DeserializeOwned>(unreached: &[&str], setup: impl Fn(&mut Stream) -> Value) {
    let (mut stream, mut from_opening, mut from_mid_game) = (Stream::new(1), Vec::new(), Vec::new());
    for _ in 0..120 {
        let (setup, games) = (valid::<G>(&mut stream, &setup), 1 + stream.below(100) as usize);
        from_opening.extend(compare::<G>(&setup, 0, games));
        for most in [25, 250] {
            from_mid_game.extend(compare::<G>(&setup, 1 + stream.below(most), games));
        }
    }
    let names = serde_json::from_value::<G>(valid::<G>(&mut stream, &setup)).unwrap().game_info().endings;
    for playouts in [from_opening, from_mid_game] {
        assert!(playouts.len() > 4000, "only {} games were played in lanes", playouts.len());
        for (reason, ending) in (0..).zip(&names).filter(|(_, name)| !unreached.contains(&name.as_str())) {
            assert!(playouts.iter().any(|playout| playout.reason == reason), "{ending}");
        }
    }
}

fn valid<G: DeserializeOwned>(stream: &mut Stream, setup: impl Fn(&mut Stream) -> Value) -> Value {
    let mut setups = std::iter::repeat_with(|| setup(stream)).take(100);
    setups.find(|setup| serde_json::from_value::<G>(setup.clone()).is_ok()).expect("some setup is valid")
}

fn between(stream: &mut Stream, low: u64, high: u64) -> u64 {
    low + stream.below(high - low + 1)
}

fn one_of<T: Copy>(stream: &mut Stream, values: &[T]) -> T {
    values[stream.below(values.len() as u64) as usize]
}

fn shuffle<T>(stream: &mut Stream, values: &mut [T]) {
    for last in 1..values.len() {
        values.swap(last, stream.below(last as u64 + 1) as usize);
    }
}

/// Anything from one card of each kind to 255 cards, spread evenly or not.
fn deck(stream: &mut Stream, kinds: &[&str]) -> Value {
    let mut counts = vec![1; kinds.len()];
    let (spare, favorites) = (255 - kinds.len() as u64, between(stream, 1, 4 * kinds.len() as u64));
    let turn = stream.below(kinds.len() as u64);
    for _ in 0..one_of(stream, &[0, 10, 40, 90, spare]) {
        counts[(turn + stream.below(favorites)) as usize % kinds.len()] += 1;
    }
    kinds.iter().zip(counts).map(|(&kind, count)| (kind, json!(count))).collect()
}

fn brew_and_fool(stream: &mut Stream) -> Value {
    let kinds = "amber brimstone coral dew ember fern garnet hemlock steal spoil scry conjure";
    json!({
        "players": between(stream, 3, 6),
        "emblem": one_of(stream, &["lot", "rotate"]),
        "hand": between(stream, 0, 10),
        "draws": between(stream, 1, 5),
        "deposits": between(stream, 1, 10),
        "max_rounds": one_of(stream, &[1, 2, 5, 30, 30]),
        "alike_to_win": one_of(stream, &[2, 4, 7, 7, 30]),
        "cards": {"deck": deck(stream, &kinds.split(' ').collect::<Vec<_>>())},
    })
}

fn witchs_brew(stream: &mut Stream) -> Value {
    let (players, dearest, raven_odds) =
        (between(stream, 3, 5), one_of(stream, &[0, 1, 2, 15]), between(stream, 1, 9));
    let mut stack = |is_shelf: bool| {
        let card = |stream: &mut Stream, row| {
            let [red, white, green, threshold] =
                [1, 1, 1, 2].map(|times| between(stream, 0, 15.min(times * dearest)));
            let (points, raven) = (between(stream, 0, 15), row == 3 || stream.below(raven_odds) == 0);
            match is_shelf {
                true => json!({"threshold": threshold, "points": points, "raven": raven}),
                false => {
                    json!({"cost": {"red": red, "white": white, "green": green}, "points": points, "raven": raven})
                }
            }
        };
        (0..one_of(stream, &[0, 1, 5, 16])).map(|row| card(stream, row)).collect::<Value>()
    };
    let cards = json!({
        "cauldrons": {"copper": stack(false), "iron": stack(false), "silver": stack(false)},
        "shelves": {"cutpurse": stack(true), "begging_monk": stack(true)},
    });
    let barred_roles = players < 5 && stream.below(2) == 0;
    json!({
        "players": players,
        "barred_roles": barred_roles,
        "max_sets": one_of(stream, &[1, 3, 12, 20]),
        "ravens_to_end": one_of(stream, &[1, 4, 4, 7]),
        "cards": cards,
    })
}

fn tricks_and_wits(stream: &mut Stream) -> Value {
    // A few favorite verbs make long chains of Tricks, full rows and empty stashes likely.
    let mut verbs = ["mark", "peek", "reveal", "shuffle", "push", "swap", "take"];
    shuffle(stream, &mut verbs);
    let verbs = &verbs[..one_of(stream, &[1, 2, 3, 7, 7])];
    let mut numbers: Vec<_> = (1..=36).collect();
    shuffle(stream, &mut numbers);
    let kids = between(stream, 6, 30);
    let [kids, witches] = [0..kids, kids..between(stream, kids + 6, 36)].map(|team| {
        let card = |index| {
            let first = one_of(stream, verbs);
            let listed: Vec<_> =
                verbs.iter().filter(|&&verb| verb == first || stream.below(3) == 0).collect();
            json!({"number": numbers[index as usize], "verbs": listed})
        };
        team.map(card).collect::<Value>()
    });
    let [die, shadow] = [(); 2].map(|()| [(); 6].map(|()| one_of(stream, verbs)));
    json!({
        "players": between(stream, 2, 4),
        "lone": one_of(stream, &["kids", "witches"]),
        "talk": stream.below(2) == 0,
        "pairs_leave": one_of(stream, &["first", "last"]),
        "cards": {"actions": {"kids": kids, "witches": witches}, "rolls": {"die": die, "shadow": shadow}},
    })
}

#[test]
fn tricks_and_wits_is_the_same_in_lanes() {
    compare_setups::<TricksAndWits>(&[], tricks_and_wits);
}

#[test]
fn schoko_hexe_is_the_same_in_lanes() {
    let kinds = ["cocoa", "sugar", "milk", "vanilla", "raisins", "hazelnuts", "witch"];
    compare_setups::<SchokoHexe>(
        &["trade"],
        |stream| json!({"players": between(stream, 2, 6), "trading": false, "cards": {"deck": deck(stream, &kinds)}}),
    );
}

#[test]
fn brew_and_fool_is_the_same_in_lanes() {
    compare_setups::<BrewAndFool>(&[], brew_and_fool);
}

#[test]
fn witchs_brew_is_the_same_in_lanes() {
    compare_setups::<WitchsBrew>(&[], witchs_brew);
}

#[test]
fn a_job_may_have_several_batches() {
    let games = 2 * LANE_BATCH + 7;
    for seed in 0..3 {
        assert_eq!(
            compare::<BrewAndFool>(&valid::<BrewAndFool>(&mut Stream::new(seed), brew_and_fool), 0, games)
                .len(),
            games
        );
    }
}

#[test]
fn games_that_outgrow_a_byte_are_left_to_the_scalar_rules() {
    let with_stack = |potion: Value, max_sets| {
        let stack = vec![potion; 16];
        // The ravens lie under many shelves, so that the games go on.
        let shelves: Value =
            (0..16).map(|row| json!({"threshold": 15, "points": 0, "raven": row > 13})).collect();
        let shelves = json!({"cutpurse": shelves, "begging_monk": shelves});
        let cards =
            json!({"cauldrons": {"copper": stack, "iron": stack, "silver": stack}, "shelves": shelves});
        json!({"players": 3, "barred_roles": false, "max_sets": max_sets, "cards": cards})
    };
    // Free cauldrons heap up points, and ones that nobody can pay for heap up goods.
    let points =
        with_stack(json!({"cost": {"red": 0, "white": 0, "green": 0}, "points": 15, "raven": false}), 40);
    let goods =
        with_stack(json!({"cost": {"red": 15, "white": 15, "green": 15}, "points": 0, "raven": false}), 400);
    for (setup, steps) in [(&points, 0), (&points, 1200), (&goods, 0), (&goods, 15_000)] {
        assert_eq!(compare::<WitchsBrew>(setup, steps, 40).len(), 40);
    }
}

#[inline(always)]
fn check_the_kit<S: Simd>(simd: S) {
    let (lanes, all, mut stream) = (0..Bytes::<S>::LANES, Mask::splat(simd, true), Stream::new(2));
    for number in 0..=255 {
        let bytes = Bytes::splat(simd, number);
        let (thirds, quarters) = (bytes.divided_by::<3>(), bytes.divided_by::<4>());
        assert!(lanes.clone().all(|lane| (thirds[lane], quarters[lane]) == (number / 3, number / 4)));
    }
    let mut words = Words::new(simd, 1);
    for lane in lanes.clone() {
        words.set_lane(lane, Key::new(lane as u64), 0);
    }
    for members in 0..1_u64 << 12 {
        let before = words;
        let picked = Set::<S, 2>::splat(simd, members).pick(&mut words, all);
        for lane in lanes.clone() {
            let (key, position) = (Key::new(lane as u64), before.position(lane, Key::new(lane as u64)));
            let rank = key.word(position).below(members.count_ones() as u8);
            let found = (0..12).filter(|&member| picked.has(member).to_bits() >> lane & 1 != 0);
            assert!(found.eq((0..12).filter(|member| members >> member & 1 != 0).nth(rank.into())));
            assert!(members == 0 || picked.has(picked.only_member()[lane]).to_bits() >> lane & 1 != 0);
            assert_eq!(words.position(lane, key), position + u32::from(members != 0));
        }
    }
    let (mut pile, counts) = (Pile::<S, 4>::empty(simd), [1, 0, 200, 54]);
    let mut sorted = SortedPile::<S, 4>::empty(simd);
    for lane in lanes.clone() {
        pile.set_lane(lane, counts);
        sorted.set_lane(lane, counts);
    }
    assert_eq!(
        [sorted.size(), sorted.most_of_a_kind(), sorted.distinct::<4>().size()].map(|all| all[0]),
        [255, 200, 3]
    );
    let mut kinds = (0..4).flat_map(|kind| std::iter::repeat_n(kind, counts[usize::from(kind)].into()));
    for rank in 0..=255 {
        let (rank, expected) = (Bytes::splat(simd, rank), kinds.next());
        assert!((0..4).filter(|&kind| pile.nth(rank).is(kind).any()).eq(expected));
        assert!((0..4).filter(|&kind| sorted.nth(rank).is(kind).any()).eq(expected));
    }
    for size in 2..=6 {
        let (mut ring, mut first) =
            (Ring::<S, _, 6>::new(simd, size, Bytes::splat(simd, 0)), Bytes::splat(simd, 0));
        (0..size).for_each(|seat| ring[seat] += seat);
        for _ in 0..5 {
            lanes.clone().for_each(|lane| first[lane] = stream.word().below(size));
            ring.turn_to(first);
            for (lane, place) in lanes.clone().flat_map(|lane| (0..size).map(move |place| (lane, place))) {
                assert_eq!(ring[place][lane], (first[lane] + place) % size);
                assert_eq!(ring.singleton(place)[lane], 1 << ring[place][lane]);
            }
        }
    }
}

#[test]
fn the_kit_agrees_with_plain_numbers() {
    for (_, level) in instruction_sets() {
        dispatch!(level, simd => check_the_kit(simd));
    }
}
