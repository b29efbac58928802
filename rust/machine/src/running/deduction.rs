//! What an answer says about the hidden piles.
//!
//! A site's code is run again without the hidden cards. Wherever it reads one of those piles, each possible result
//! is tried in turn. Whatever holds on all the paths that lead to the true answer is then known to everyone: a seat
//! that played another suit, where it had to follow if it could, holds none of the suit that was led.

use std::sync::Arc;

use witchcore::game::EVERYONE;

use super::event::{Bound, Event, Test};
use super::processor::{Processor, Reader};
use crate::piles::Pile;
use crate::program::{Menu, Program, Site, Word};
use crate::sets::{Deck, Kinds, each_kind, only};

const MAX_PATHS: usize = 256;

/// What everyone saw of a site's answer.
#[derive(Clone, Copy)]
pub enum Answer {
    Choice(u8),
    Card {
        id: u8,
        from: u8,
    },
    HiddenCard,
    /// An announcement.
    Results,
}

impl Answer {
    fn chosen(self) -> Option<u8> {
        match self {
            Self::Choice(id) | Self::Card { id, .. } => Some(id),
            Self::HiddenCard | Self::Results => None,
        }
    }
}

/// Gives the events that follow from an answer, and the kinds of card that can have been on offer.
#[inline(never)]
pub fn deduce(
    (program, deck): (&Program, &Deck),
    processor: &mut Processor,
    piles: &[Pile],
    site_index: u16,
    answer: Answer,
) -> (Vec<Event>, Kinds) {
    let (site, chosen) = (&program.sites[usize::from(site_index)], answer.chosen());
    let results: Vec<_> = results(site, processor, chosen).collect();
    let given = match answer {
        Answer::Card { id, from } => Some(Bound {
            pile: from,
            kinds: program.menus[usize::from(site.menu)].kinds(id),
            least: 1,
            most: u8::MAX,
        }),
        _ => None,
    };
    let mut guesser =
        Guesser { program, deck, piles, chosen, given, forks: Vec::new(), path: Path::default() };
    let found = processor.aside(|processor| guesser.explore(processor, site, answer, &results));
    if chosen.is_none() {
        site.results
            .iter()
            .zip(&results)
            .for_each(|(&register, &result)| processor.registers.set(register, result));
    }

    let Findings { common, offered, is_complete } =
        found.unwrap_or(Findings { common: Vec::new(), offered: Kinds::MAX, is_complete: false });
    let mut events: Vec<_> =
        common.into_iter().filter(|&bound| Some(bound) != given).map(Event::Bounded).collect();
    if !is_complete && !matches!(answer, Answer::HiddenCard) {
        let registers = (0..program.attributes.len() as u16).chain(site.live.iter().copied());
        let inputs = registers.map(|register| processor.registers.get(register)).collect();
        events.push(Event::Tested(Arc::new(Test { site: site_index, inputs, chosen, results })));
    }
    (events, offered)
}

/// Whether a test comes out in these piles as it did in the game.
pub fn passes(program: &Program, test: &Test, mut piles: &[Pile]) -> bool {
    let site = &program.sites[usize::from(test.site)];
    let (attributes, locals) = test.inputs.split_at(program.attributes.len());
    let mut processor = Processor::borrow(program, attributes);
    site.live.iter().zip(locals).for_each(|(&register, &value)| processor.registers.set(register, value));
    let passes = processor.run(program, site.start.into(), &mut piles).is_ok()
        && agrees(site, &processor, test.chosen, &test.results);
    processor.give_back();
    passes
}

/// The results of an announcement, or what a choice stands for if that is not fixed by its name.
fn results(site: &Site, processor: &Processor, chosen: Option<u8>) -> impl Iterator<Item = Word> {
    site.results.iter().map(move |&register| {
        chosen.map_or(processor.registers.get(register), |id| processor.values[usize::from(id)])
    })
}

fn agrees(site: &Site, processor: &Processor, chosen: Option<u8>, expected: &[Word]) -> bool {
    chosen.is_none_or(|id| processor.offered.contains(id))
        && results(site, processor, chosen).eq(expected.iter().copied())
}

struct Findings {
    common: Vec<Bound>,
    offered: Kinds,
    /// Whether the bounds say all that the answer does.
    is_complete: bool,
}

/// One run of a site's code.
#[derive(Default)]
struct Path {
    /// What it has assumed. Each pile has at most one bound with `most` at 0.
    bounds: Vec<Bound>,
    forks_passed: usize,
    offered: Kinds,
    /// Whether it has tried kinds that the pile may not hold, so that a fault proves nothing.
    is_speculative: bool,
    is_lost: bool,
}

impl Path {
    fn absent(&self, pile: u8) -> Kinds {
        self.bounds.iter().find(|bound| bound.pile == pile && bound.most == 0).map_or(0, |bound| bound.kinds)
    }

    fn assume(&mut self, new: Bound) {
        match self.bounds.iter_mut().find(|old| old.pile == new.pile && old.most == 0 && new.most == 0) {
            Some(old) => old.kinds |= new.kinds,
            None => self.bounds.push(new),
        }
    }

    /// Loosens a bound until this path implies it.
    fn loosen(&self, bound: &mut Bound) {
        if bound.most == 0 {
            bound.kinds &= self.absent(bound.pile);
        } else {
            let (least, most) = self.range(bound.pile, bound.kinds);
            (bound.least, bound.most) = (bound.least.min(least), bound.most.max(most));
        }
    }

    fn range(&self, pile: u8, kinds: Kinds) -> (u8, u8) {
        let present = !self.absent(pile);
        let bounds = || self.bounds.iter().filter(|bound| bound.pile == pile);
        let least = bounds().filter(|part| part.kinds & present & !kinds == 0).map(|part| part.least).max();
        let most = bounds().filter(|whole| kinds & present & !whole.kinds == 0).map(|whole| whole.most).min();
        (least.unwrap_or(0), most.unwrap_or(u8::MAX))
    }
}

/// Reads the public piles, and guesses at the others.
struct Guesser<'a> {
    program: &'a Program,
    deck: &'a Deck,
    /// Of a hidden pile, only the size is read.
    piles: &'a [Pile],
    chosen: Option<u8>,
    given: Option<Bound>,
    /// At each fork of the present path, the way that it takes and the number of ways.
    forks: Vec<(u8, u8)>,
    path: Path,
}

impl Guesser<'_> {
    /// Tries every path, unless there are too many or one cannot be followed.
    fn explore(
        &mut self,
        processor: &mut Processor,
        site: &Site,
        answer: Answer,
        results: &[Word],
    ) -> Option<Findings> {
        let (mut common, mut offered, mut agreeing) = (Vec::new(), 0, 0);
        for paths in 1..=MAX_PATHS {
            self.path = Path { bounds: self.given.into_iter().collect(), ..Path::default() };
            processor.begin_question();
            let is_sound = processor.run(self.program, site.start.into(), self).is_ok();
            if self.path.is_lost || self.path.is_speculative && !is_sound {
                return None;
            }
            let has_card = !matches!(answer, Answer::HiddenCard) || self.path.offered != 0;
            if is_sound && has_card && agrees(site, processor, self.chosen, results) {
                (agreeing, offered) = (agreeing + 1, offered | self.path.offered);
                match agreeing {
                    1 => common = std::mem::take(&mut self.path.bounds),
                    _ => common.iter_mut().for_each(|bound| self.path.loosen(bound)),
                }
            }
            while self.forks.pop_if(|(way, ways)| *way + 1 == *ways).is_some() {}
            let Some((way, _)) = self.forks.last_mut() else {
                common.retain(|bound| bound.kinds != 0 && (bound.least, bound.most) != (0, u8::MAX));
                return Some(Findings { common, offered, is_complete: agreeing == 1 || agreeing == paths });
            };
            *way += 1;
        }
        None
    }

    /// Takes one of several ways.
    fn fork(&mut self, ways: u8) -> u8 {
        if self.forks.len() == self.path.forks_passed {
            self.forks.push((0, ways));
        }
        self.path.forks_passed += 1;
        self.forks[self.path.forks_passed - 1].0
    }

    fn is_open(&self, pile: u8) -> bool {
        self.program.piles[usize::from(pile)].seen_by == EVERYONE || self.size(pile) == 0
    }

    fn present(&self, pile: u8) -> Kinds {
        self.deck.all_kinds() & !self.path.absent(pile)
    }

    /// How many of these kinds the pile can hold, on this path.
    fn range(&self, pile: u8, kinds: Kinds) -> (u8, u8) {
        let (size, present) = (self.size(pile), self.present(pile));
        let (least, most) = self.path.range(pile, kinds);
        let (others_least, others_most) = self.path.range(pile, !kinds);
        let others_most = others_most.min(self.deck.copies_of(present & !kinds).len());
        let most =
            most.min(self.deck.copies_of(present & kinds).len()).min(size.saturating_sub(others_least));
        (least.max(size.saturating_sub(others_most)).min(most), most)
    }
}

impl Reader for Guesser<'_> {
    fn size(&self, pile: u8) -> u8 {
        self.piles.size(pile)
    }

    fn any(&mut self, pile: u8, kinds: Kinds) -> bool {
        if self.is_open(pile) {
            return self.piles.any(pile, kinds);
        }
        match self.range(pile, kinds) {
            (0, 1..) => {
                let least = self.fork(2);
                self.path.assume(Bound { pile, kinds, least, most: least * u8::MAX });
                least == 1
            }
            (least, _) => least > 0,
        }
    }

    fn count(&mut self, pile: u8, kinds: Kinds) -> u8 {
        if self.is_open(pile) {
            return self.piles.count(pile, kinds);
        }
        let (least, most) = self.range(pile, kinds);
        if least == most {
            return least;
        }
        let count = least + self.fork((most - least).saturating_add(1));
        self.path.assume(Bound { pile, kinds, least: count, most: count });
        count
    }

    fn lowest(&mut self, pile: u8, kinds: Kinds) -> Option<(u8, u8)> {
        if self.is_open(pile) {
            return self.piles.lowest(pile, kinds);
        }
        // A larger pile has too many possible contents to try them all.
        self.path.is_lost |= self.size(pile) > 1;
        if self.path.is_lost || !self.any(pile, kinds) {
            return None;
        }
        let possible = self.present(pile) & kinds;
        let way = self.fork(possible.count_ones().max(1) as u8);
        let kind = each_kind(possible).nth(way.into())?;
        self.path.assume(Bound { pile, kinds: !only(kind), least: 0, most: 0 });
        Some((kind, 1))
    }

    fn candidates(&mut self, pile: u8) -> Kinds {
        if self.is_open(pile) {
            return self.piles.candidates(pile);
        }
        self.path.is_speculative = true;
        self.present(pile)
    }

    fn on_offer(&mut self, pile: u8, kinds: Kinds, menu: &Menu) -> Kinds {
        let kinds = match self.chosen {
            _ if self.is_open(pile) => self.piles.on_offer(pile, kinds, menu),
            Some(id) => Some(kinds & menu.kinds(id)).filter(|&kinds| self.any(pile, kinds)).unwrap_or(0),
            None => kinds & self.present(pile) & menu.named(),
        };
        self.path.offered |= kinds;
        kinds
    }
}
