//! What a bot thinks of each legal move.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Assessment {
    pub action: u8,
    /// The bot's preference. The weights of all legal moves sum to 1.
    pub weight: f64,
    /// The mover's expected return, if the bot has an estimate.
    pub value: Option<f64>,
}

/// Every legal move, from the best down.
#[derive(Clone, Debug, PartialEq)]
pub struct Analysis(Vec<Assessment>);

impl Analysis {
    /// Takes each move with a weight on any scale, and its value. Of equal moves, the later is the better.
    pub fn new(moves: impl Iterator<Item = (u8, f64, Option<f64>)>) -> Self {
        let mut moves: Vec<_> =
            moves.map(|(action, weight, value)| Assessment { action, weight, value }).collect();
        let total: f64 = moves.iter().map(|each| each.weight).sum();
        moves.iter_mut().for_each(|each| each.weight /= total);
        let value = |each: &Assessment| each.value.unwrap_or(f64::MIN);
        moves.sort_by(|a, b| a.weight.total_cmp(&b.weight).then(value(a).total_cmp(&value(b))));
        moves.reverse();
        Self(moves)
    }

    pub fn moves(&self) -> &[Assessment] {
        &self.0
    }

    pub fn best(&self) -> u8 {
        self.0[0].action
    }
}
