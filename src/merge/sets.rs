//! Disjoint sets of the numbers up to some count.

pub(super) struct Sets {
    /// Each number's set.
    pub of: Vec<usize>,
    pub members: Vec<Vec<usize>>,
}

impl Sets {
    pub fn new(count: usize) -> Self {
        Self { of: (0..count).collect(), members: (0..count).map(|n| vec![n]).collect() }
    }

    pub fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.of[a], self.of[b]);
        if a == b {
            return;
        }
        let (larger, smaller) =
            if self.members[a].len() >= self.members[b].len() { (a, b) } else { (b, a) };
        for moved in std::mem::take(&mut self.members[smaller]) {
            self.of[moved] = larger;
            self.members[larger].push(moved);
        }
    }
}
