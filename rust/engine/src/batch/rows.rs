//! The arrays that a step fills.

/// One row for each env, in arrays that the caller owns.
pub struct Batch<'a> {
    pub observations: &'a mut [u8],
    pub masks: &'a mut [bool],
    pub seats: &'a mut [i32],
    pub rewards: &'a mut [f32],
    pub terminated: &'a mut [bool],
    pub truncated: &'a mut [bool],
    pub final_observations: &'a mut [u8],
}

impl<'a> Batch<'a> {
    /// Splits the rows of `envs` envs into groups of `size`.
    pub(super) fn chunks(mut self, envs: usize, size: usize) -> impl Iterator<Item = Batch<'a>> {
        (0..envs).step_by(size).map(move |first| {
            let share = (size.min(envs - first), envs - first);
            Batch {
                observations: split_off(&mut self.observations, share),
                masks: split_off(&mut self.masks, share),
                seats: split_off(&mut self.seats, share),
                rewards: split_off(&mut self.rewards, share),
                terminated: split_off(&mut self.terminated, share),
                truncated: split_off(&mut self.truncated, share),
                final_observations: split_off(&mut self.final_observations, share),
            }
        })
    }

    /// Zeroes all that an env does not always write. One long fill is faster than many short ones.
    pub(super) fn clear(&mut self) {
        self.rewards.fill(0.0);
        self.terminated.fill(false);
        self.truncated.fill(false);
        self.final_observations.fill(0);
    }
}

/// Takes the first `taken` of an array's `rows` rows.
fn split_off<'a, T>(array: &mut &'a mut [T], (taken, rows): (usize, usize)) -> &'a mut [T] {
    let length = array.len() / rows * taken;
    array.split_off_mut(..length).expect("no more rows are taken than there are")
}
