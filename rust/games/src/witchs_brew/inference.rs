//! Guessing the other seats' hands, by letting them pick again.

use witchcore::game::{Chooser, Seat, World, WorldOf};
use witchcore::util::bits::IdSet;

use super::board::{Board, Phase, RoleSets};
use super::cards::Roles;
use super::{HAND_SIZE, WitchsBrew, action};

impl WitchsBrew {
    pub(super) fn pick_again(&self, world: &mut WorldOf<Self>, viewer: Seat, choose: Chooser<Self>) {
        world.secret = RoleSets::only(viewer, world.secret.of(viewer));
        for seat in self.seating.clockwise(viewer).skip(1) {
            world.secret.extend(seat, self.picked_again(&world.public, seat, choose));
        }
    }

    /// The roles that `seat` still holds, if it picked as `choose` does and did all that has been seen.
    ///
    /// The board keeps no past, so the seat picks with the goods that it has now.
    fn picked_again(&self, now: &Board, seat: Seat, choose: Chooser<Self>) -> Roles {
        let mut board = Board {
            played: RoleSets::default(),
            led: Roles::default(),
            eased: 0,
            phase: Phase::Pick,
            seat,
            ..*now
        };
        for (other, hand_size) in (0..self.seating.0).zip(&mut board.hand_sizes) {
            *hand_size = if other < seat { HAND_SIZE } else { 0 };
        }
        let (shown, mut hand) = (now.played.of(seat), Roles::default());
        for _ in 0..now.hand_size(seat) {
            let picked = (shown | hand).len();
            (board.hand_sizes[usize::from(seat)], board.remaining) = (picked, (HAND_SIZE - picked).into());
            let then: WorldOf<Self> = World { public: board, secret: RoleSets::only(seat, shown | hand) };
            let allowed = IdSet::shifted((self.possible_roles(now, seat) - hand).bits(), action::PICK);
            hand.insert(choose(&then, &allowed) - action::PICK);
        }
        hand
    }
}
