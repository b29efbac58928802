//! Seats around a table, and how a game ends for them.

use crate::util::bits::{bit, has, low_mask, size};

pub type Seat = u8;
/// A set of seats, one bit each.
pub type Seats = u8;

/// Who acts when no seat does, and who is to act at the end. These are OpenSpiel's numbers.
pub const CHANCE: i8 = -1;
pub const TERMINAL: i8 = -4;

pub const MAX_SEATS: usize = 6;
/// Someone who holds no cards, and so knows exactly what is public.
pub const ONLOOKER: Seat = MAX_SEATS as Seat;
pub const EVERYONE: Seats = Seats::MAX;

#[inline(always)]
pub const fn singleton(seat: Seat) -> Seats {
    bit(seat) as Seats
}

/// How many seats stand around the table.
#[derive(Clone, Copy, Debug)]
pub struct Seating(pub u8);

impl Seating {
    #[inline(always)]
    pub const fn size(self) -> usize {
        self.0 as usize
    }

    #[inline(always)]
    pub const fn all(self) -> Seats {
        low_mask(self.0) as Seats
    }

    /// The seat `places` clockwise from `seat`, for at most one lap.
    ///
    /// This is a remainder without a division: taking off a lap too many wraps to a large
    /// number, which `min` drops.
    ///
    /// ```
    /// # use witchcore::game::Seating;
    /// assert_eq!([Seating(4).after(1, 2), Seating(4).after(3, 2)], [3, 1]);
    /// ```
    #[inline(always)]
    pub fn after(self, seat: Seat, places: u8) -> Seat {
        (seat + places).min((seat + places).wrapping_sub(self.0))
    }

    /// How many places clockwise from `from` the seat `to` is.
    #[inline(always)]
    pub fn distance(self, from: Seat, to: Seat) -> u8 {
        self.after(to, self.0 - from)
    }

    /// Every seat, clockwise, starting with `first`.
    #[inline(always)]
    pub fn clockwise(self, first: Seat) -> impl Iterator<Item = Seat> {
        (0..self.0).map(move |places| self.after(first, places))
    }

    /// A set with `width` bits for each seat, turned so that those of `first` come first: a rotation within
    /// the bits that the seats use.
    ///
    /// ```
    /// # use witchcore::game::Seating;
    /// assert_eq!(Seating(3).turned(0xcba, 4, 1), 0xacb);
    /// ```
    #[inline(always)]
    pub const fn turned(self, set: u64, width: u8, first: Seat) -> u64 {
        (set >> (width * first) | set << (width * (self.0 - first))) & low_mask(width * self.0)
    }

    /// One value for each seat, in order.
    pub fn each<T>(self, value: impl Fn(Seat) -> T) -> Vec<T> {
        (0..self.0).map(value).collect()
    }
}

/// Evaluates `$body` with the size of a [`Seating`] as a constant, so that loops over the seats unroll.
#[macro_export]
macro_rules! with_players {
    ($seating:expr, $players:ident => $body:expr) => {
        $crate::with_players!($seating, $players => $body, for 2 3 4 5 6)
    };
    ($seating:expr, $players:ident => $body:expr, for $($size:literal)*) => {
        match $seating.0 {
            $($size => {
                const $players: usize = $size;
                $body
            })*
            size => unreachable!("no game has {size} players"),
        }
    };
}

/// Each seat's return in a game that is played for points.
pub type Payoffs = [i32; MAX_SEATS];
/// An `f32` holds any payoff exactly.
pub const MAX_PAYOFF: i32 = 1_000_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Ending {
    pub winners: Seats,
    pub truncated: bool,
}

crate::stored!(
    struct Ending {
        winners: u8,
        truncated: bool,
    }
);

impl Ending {
    /// The end of a game whose rules have failed. The engine turns it into an error, so no result holds it.
    pub const BROKEN: Self = Self { winners: 1 << 7, truncated: false };

    #[inline(always)]
    pub const fn is_broken(self) -> bool {
        self.winners == Self::BROKEN.winners
    }

    #[inline(always)]
    pub const fn won_by(winners: Seats) -> Self {
        Self { winners, truncated: false }
    }

    /// The payoffs, if there are any. Otherwise the winners share +1 and the others -1, unless either group is empty.
    #[inline]
    pub fn returns(self, players: u8, payoffs: Option<Payoffs>) -> [f64; MAX_SEATS] {
        if let Some(payoffs) = payoffs {
            return payoffs.map(f64::from);
        }
        let winners = size(self.winners.into());
        std::array::from_fn(|seat| {
            if winners == 0 || winners >= players || seat >= usize::from(players) {
                0.0
            } else if has(self.winners.into(), seat as u8) {
                1.0 / f64::from(winners)
            } else {
                -1.0 / f64::from(players - winners)
            }
        })
    }
}

/// A finished playout.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Playout {
    pub ending: Ending,
    /// Why it ended, as an index of the game's `endings`.
    pub reason: u8,
    pub decisions: u32,
    /// As [`Rules::turns`](super::Rules::turns): since the deal, wherever the playout began.
    pub turns: u32,
}
