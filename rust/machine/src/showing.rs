//! What one seat knows, as a table's fields and as an observation.

use witchcore::game::table::{Group, Scalar, TableWriter};
use witchcore::game::{ObservationWriter, Seat};

use crate::knowing::Belief;
use crate::program::{FIRST_SYMBOL, Feature, Program, Register, Shown, Word};
use crate::running::Board;
use crate::sets::{Copies, Deck, MAX_KINDS, each_kind};

pub struct Sight<'a> {
    pub program: &'a Program,
    pub deck: &'a Deck,
    pub board: &'a Board,
    pub belief: &'a Belief,
}

impl Sight<'_> {
    fn word(&self, register: Register) -> Word {
        self.board.registers[usize::from(register)]
    }

    pub fn show(&self, shown: &Shown, out: &mut dyn TableWriter) {
        match shown {
            Shown::Absent => out.scalar(Scalar::Absent),
            &Shown::Flag(flag) => out.scalar(Scalar::Flag(flag)),
            &Shown::Number(number) => out.scalar(Scalar::Number(number)),
            Shown::Text(text) => out.scalar(Scalar::Text(text)),
            Shown::Tuple(items) => self.group(Group::Tuple, items.iter(), out),
            Shown::Pairs(items) => self.group(Group::Pairs, items.iter(), out),
            &Shown::Pile(pile) => {
                let known = self
                    .belief
                    .sure(pile)
                    .iter()
                    .map(|copy| &self.program.cards[usize::from(self.deck.kind(copy))]);
                let unknown = std::iter::repeat_n(&Shown::Absent, self.belief.room(pile).into());
                self.group(Group::Tuple, known.chain(unknown), out);
            }
            Shown::Reaches => out.group(Group::Tuple, &mut |out| {
                for kind in each_kind(self.deck.all_kinds()) {
                    let reaches = self.deck.copies(kind).iter().map(|copy| self.belief.reach(copy) as i64);
                    out.group(Group::Tuple, &mut |out| {
                        reaches.clone().for_each(|reach| out.scalar(Scalar::Number(reach)))
                    });
                }
            }),
            Shown::Held { register, cases } => {
                let word = self.word(*register);
                match meaning(self.program, cases, word) {
                    Some(shown) => self.show(shown, out),
                    None => out.scalar(Scalar::Number(word as i64)),
                }
            }
            Shown::Growing { length, items, is_map } => {
                let items = items.iter().take(self.word(*length) as usize);
                let parts = items
                    .clone()
                    .flat_map(|item| if let Shown::Tuple(pair) = item { &pair[..] } else { &[] });
                if *is_map {
                    self.group(Group::Pairs, parts, out)
                } else {
                    self.group(Group::Tuple, items, out)
                }
            }
        }
    }

    fn group<'a>(
        &self,
        group: Group,
        items: impl Iterator<Item = &'a Shown> + Clone,
        out: &mut dyn TableWriter,
    ) {
        out.group(group, &mut |out| items.clone().for_each(|item| self.show(item, out)));
    }

    pub fn observe(&self, viewer: Seat, writer: &mut impl ObservationWriter) {
        let saturated = |word: Word| if word < FIRST_SYMBOL { word.clamp(0, 255) as u64 } else { 0 };
        for field in &self.program.observation {
            writer.field(&field.name, &field.shape);
            for feature in &field.features {
                match *feature {
                    Feature::Viewer => put_flags(
                        writer,
                        (0..self.program.teams.len()).map(|seat| seat == usize::from(viewer)),
                    ),
                    Feature::Site(ref sites) => {
                        put_flags(writer, sites.iter().map(|&site| Some(site) == self.board.site))
                    }
                    Feature::Above(register) => writer.put(1, saturated(self.word(register))),
                    Feature::Below(register) => {
                        writer.put(1, saturated(self.word(register).saturating_neg()))
                    }
                    Feature::Flags(register, ref words) => {
                        put_flags(writer, words.iter().map(|&word| word == self.word(register)))
                    }
                    Feature::Place(register, ref words) => {
                        let place = words.iter().position(|&word| word == self.word(register));
                        writer.put(1, place.map_or(0, |place| place as u64 % 255 + 1));
                    }
                    Feature::Size(pile) => writer.put(1, self.belief.place(pile).size.into()),
                    Feature::Known(pile) => self.put_counts(writer, self.belief.sure(pile), u8::MAX),
                    Feature::Possible(pile) => {
                        self.put_counts(writer, self.belief.open(pile), self.belief.room(pile))
                    }
                    Feature::Own(ref piles) => {
                        let own = piles.get(usize::from(viewer)).map(|&pile| self.belief.sure(pile));
                        self.put_counts(writer, own.unwrap_or_default(), u8::MAX);
                    }
                }
            }
        }
    }

    /// Writes how many of each kind there are, up to `most`.
    fn put_counts(&self, writer: &mut impl ObservationWriter, copies: Copies, most: u8) {
        let kinds = self.deck.kind_count();
        if self.deck.is_distinct {
            return (0..kinds)
                .step_by(64)
                .for_each(|first| writer.put_flags((kinds - first).min(64), copies.0[first / 64]));
        }
        let mut counts = [0; MAX_KINDS];
        for copy in copies.iter() {
            let count = &mut counts[usize::from(self.deck.kind(copy))];
            *count += u8::from(*count < most);
        }
        writer.put_bytes(&counts[..kinds]);
    }
}

/// What a word stands for, unless it is a plain number.
fn meaning<'a>(program: &'a Program, cases: &'a [(Word, Shown)], word: Word) -> Option<&'a Shown> {
    let symbol = || program.symbols.get(usize::try_from(word.checked_sub(FIRST_SYMBOL)?).ok()?);
    cases.iter().find(|(case, _)| *case == word).map(|(_, shown)| shown).or_else(symbol)
}

/// An announcement with these results, in words.
pub fn announcement(program: &Program, site: u16, results: &[Word]) -> Option<String> {
    let (_, title, value) = program.announcements.iter().find(|(own, ..)| *own == site)?;
    let registers = &program.sites[usize::from(site)].results;
    let word = |register| Some(*results.get(registers.iter().position(|&each| each == register)?)?);
    Some(format!("{title}: {}", words(program, value, &word)))
}

fn words(program: &Program, shown: &Shown, word: &dyn Fn(Register) -> Option<Word>) -> String {
    let list = |items: &[Shown]| {
        format!("({})", items.iter().map(|item| words(program, item, word)).collect::<Vec<_>>().join(", "))
    };
    match shown {
        Shown::Tuple(items) | Shown::Pairs(items) => list(items),
        Shown::Growing { length, items, .. } => {
            list(&items[..items.len().min(word(*length).unwrap_or(0) as usize)])
        }
        &Shown::Pile(pile) => program.piles[usize::from(pile)].name.clone(),
        Shown::Held { register, cases } => match word(*register) {
            Some(held) => {
                meaning(program, cases, held).map_or(held.to_string(), |each| words(program, each, word))
            }
            None => "?".into(),
        },
        _ => shown.to_string(),
    }
}

fn put_flags(writer: &mut impl ObservationWriter, mut flags: impl ExactSizeIterator<Item = bool>) {
    while let count @ 1.. = flags.len().min(64) {
        let set = flags
            .by_ref()
            .take(count)
            .enumerate()
            .fold(0, |set, (place, flag)| set | u64::from(flag) << place);
        writer.put_flags(count, set);
    }
}
