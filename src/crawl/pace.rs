//! How many crawls may be at work at once.
//!
//! Each may hold a page in memory, so there are only a few, besides those that wait for slow hosts.

use std::time::{Duration, Instant};

const FEW: usize = 16;

pub struct Pace {
    pause: Duration,
    stepped_at: Instant,
    /// An estimate: the crawls that were at work when all were last waiting, less one a step since.
    waiting_for_hosts: usize,
}

impl Pace {
    /// The room changes at most once in each `pause`.
    pub fn new(pause: Duration) -> Self {
        Self { pause, stepped_at: Instant::now(), waiting_for_hosts: 0 }
    }

    pub fn room(&mut self, at_work: usize, are_all_waiting: bool) -> usize {
        if self.stepped_at.elapsed() >= self.pause {
            self.stepped_at = Instant::now();
            self.waiting_for_hosts =
                if are_all_waiting { at_work } else { self.waiting_for_hosts.saturating_sub(1) };
        }
        FEW + self.waiting_for_hosts
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn crawls_that_hang_keep_their_extra_room_while_others_come_and_go() {
        let mut pace = Pace::new(Duration::ZERO);
        assert_eq!(pace.room(80, true), 80 + FEW);
        assert_eq!(pace.room(90, false), 79 + FEW);
        assert_eq!((0..100).map(|_| pace.room(20, false)).last(), Some(FEW));
    }
}
