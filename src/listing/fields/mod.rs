//! Which part of a record is which field.

mod candidates;
mod chosen;
mod column;
mod date;
mod day_off;
mod role;
mod time;

pub(super) use self::{
    candidates::{Candidate, Candidates},
    chosen::{Chosen, Mark},
    column::{Column, ColumnKey, ColumnStats, Origin, binding_at},
    date::terms as date_terms,
    role::{ByRole, Role, Scores},
    time::{is_usual as is_usual_time, stated_times, term as time_term, times},
};
