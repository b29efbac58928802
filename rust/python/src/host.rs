//! The Python side of a run with guests.

use pyo3::prelude::*;
use witchcore::bots::{Guest, Request};
use witchcore::game::Playout;
use witchcore::play::{AnyView, Host, Seated};
use witchcore::util::error::Fault;
use witchcore::util::rng::private_seed;
use witchcore::util::threads::Stop;

use crate::bots::Bot;
use crate::engine::GameHandle;
use crate::errors::{interruptible, to_python};
use crate::guests::{Blame, Questions};
use crate::luck;
use crate::search::Searches;
use crate::view::View;

/// A Python bot in one seat: its move, its `reset` and what hears the end of a game.
type Player<'py> = (Bound<'py, PyAny>, Option<Bound<'py, PyAny>>, Option<Bound<'py, PyAny>>);

pub struct Raised(pub PyErr);

impl From<witchcore::Error> for Raised {
    fn from(error: witchcore::Error) -> Self {
        Self(to_python(error))
    }
}

impl From<PyErr> for Raised {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

pub struct PythonHost<'a, 'py, Sink> {
    game: &'a GameHandle,
    bots: &'a [Py<Bot>],
    /// Gives the [`Player`] for a bot's index and a seat.
    seat_player: &'a Bound<'py, PyAny>,
    players: Vec<Option<Player<'py>>>,
    /// By the index of the bot, for those that search.
    searches: Vec<Option<Searches<'a>>>,
    blame: Blame<'a, 'py>,
    /// Takes each finished game.
    sink: Sink,
}

impl<'a, 'py, Sink> PythonHost<'a, 'py, Sink> {
    pub fn new(
        game: &'a GameHandle,
        bots: &'a [Py<Bot>],
        seat_player: &'a Bound<'py, PyAny>,
        blame: Blame<'a, 'py>,
        sink: Sink,
    ) -> Self {
        let players = vec![None; bots.len() * game.engine().players()];
        let searches = bots.iter().map(|bot| Searches::of(bot.get(), game.engine())).collect();
        Self { game, bots, seat_player, players, searches, blame, sink }
    }

    fn place(&self, bot: usize, seat: u8) -> usize {
        bot * self.game.engine().players() + usize::from(seat)
    }

    /// The seats of the bots that take views, each with its bot's index.
    fn python_seats(&self, game: &Seated) -> impl Iterator<Item = (u8, usize)> + use<'a, Sink> {
        let (seats, bots) =
            ((0..self.game.engine().players() as u8).zip(game.lineup.map(usize::from)), self.bots);
        seats.filter(move |&(_, bot)| bots[bot].get().core.guest() == Some(Guest::Views))
    }
}

impl<Sink: FnMut(&Seated, Playout) -> witchcore::Result<()>> Host for PythonHost<'_, '_, Sink> {
    type Error = Raised;

    fn begin(&mut self, game: &Seated) -> Result<(), Raised> {
        self.seat_player.py().check_signals()?;
        for (seat, bot) in self.python_seats(game) {
            let place = self.place(bot, seat);
            if self.players[place].is_none() {
                self.players[place] = Some(self.seat_player.call1((bot, seat))?.extract()?);
            }
            if let Some((_, Some(reset), _)) = &self.players[place]
                && let Err(error) = reset.call1((game.seeds[usize::from(seat)],))
            {
                self.blame.at(error, bot, seat, game.row, game.game_seed)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn choose(&mut self, request: &Request, view: Box<dyn AnyView>) -> Result<u8, Raised> {
        let (player, ..) =
            self.players[self.place(request.bot, request.seat())].as_ref().expect("a game begins first");
        let view = Bound::new(player.py(), View::new(self.game.clone_ref(player.py()), view))?;
        let answer = luck::ask(player, &view, private_seed(request.game_seed, request.seat()));
        let chosen = answer.and_then(|action| self.game.engine().admit(&request.pending, &action));
        Ok(chosen.or_else(|error| self.blame.for_move(error, request))?)
    }

    fn choose_many(
        &mut self,
        requests: &[Request],
        observe: &mut dyn FnMut(&mut [u8], &mut [bool]),
        notes: &mut [f64],
    ) -> Result<Vec<u8>, Raised> {
        let (py, engine) = (self.seat_player.py(), self.game.engine());
        let questions = Questions::new(py, engine, requests.len(), |observations, masks| {
            observe(observations, masks);
            Ok(())
        })?;
        Ok(questions.ask(self.bots[requests[0].bot].get(), engine, requests, notes, &self.blame)?)
    }

    fn begin_search(
        &mut self,
        queue: usize,
        id: usize,
        request: &Request,
        view: &dyn AnyView,
    ) -> Result<(), Raised> {
        Ok(self.searches[queue].as_mut().expect("this guest searches").begin(id, request, view)?)
    }

    fn search(&mut self, queue: usize) -> Result<Vec<(usize, u8)>, Raised> {
        let searches = self.searches[queue].as_mut().expect("this guest searches");
        Ok(searches.step(self.seat_player.py(), &self.blame)?)
    }

    fn forgive(&mut self, request: &Request, fault: Fault) -> Result<(), Raised> {
        let error = self.bots[request.bot].get().explain(self.seat_player.py(), fault);
        Ok(self.blame.for_move(error, request).map(drop)?)
    }

    fn end(&mut self, game: &mut Seated, playout: Playout) -> Result<(), Raised> {
        for (seat, bot) in self.python_seats(game) {
            if let Some((_, _, Some(finish))) = &self.players[self.place(bot, seat)]
                && let Err(error) =
                    finish.call1((View::new(self.game.clone_ref(finish.py()), game.state.view(seat)),))
            {
                self.blame.at(error, bot, seat, game.row, game.game_seed)?;
            }
        }
        Ok((self.sink)(game, playout)?)
    }

    fn unattended(
        &mut self,
        work: &mut (dyn FnMut(Stop) -> witchcore::Result<()> + Send),
    ) -> Result<(), Raised> {
        Ok(interruptible(self.seat_player.py(), work)?)
    }
}
