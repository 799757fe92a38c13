//! Which tables of a document are its events.
//!
//! A table's rows are events if they have a title and a start. Either may come from the row around
//! them: a show lends its title to each of its dates, and a day lends its date to what is on.

use super::{
    choice::{BestColumn, Inquiry},
    evidence::weight,
    roles::Roles,
    tables::DataTable,
};
use crate::mapping::{Slot, names::KeySenses};

/// How much better a list within a list of events must be, to be taken in its place.
const CLEARLY: f32 = 1.0;

pub(super) struct DataLayout<'t> {
    pub inquiry: Inquiry<'t>,
    /// One for each table.
    pub levels: Vec<Level<'t>>,
}

/// One table, read as events.
pub(super) struct Level<'t> {
    pub roles: Roles<'t>,
    /// Each with the table that gives it.
    pub title: Option<(usize, BestColumn<'t>)>,
    pub start: Option<(usize, BestColumn<'t>)>,
    /// What its key says that it is a list of.
    head: KeySenses,
    /// It is a list, and not the document's one outermost object.
    pub is_repeated: bool,
}

impl<'t> DataLayout<'t> {
    pub fn of(inquiry: Inquiry<'t>) -> Self {
        let is_listed = inquiry.tables.is_listed;
        let mut levels: Vec<Level<'t>> = Vec::new();
        for (index, table) in inquiry.tables.list.iter().enumerate() {
            let (roles, parent) = (Roles::of(index, inquiry), table.parent.map(|at| &levels[at]));
            let head = match KeySenses::of_head(&table.keys) {
                _ if index == 0 && is_listed => KeySenses::EVENT,
                head => head,
            };
            // Whatever it is called, a dated list within something undated is of that thing's dates.
            let dates_its_parent = roles.start.is_some()
                && !head.has(KeySenses::EVENT | KeySenses::FILLER)
                && !inquiry.is_in_page
                && parent.is_some_and(|parent| parent.is_repeated && parent.start.is_none());
            let is_of_dates = head.has(KeySenses::OCCURRENCE | KeySenses::DATE) || dates_its_parent;
            let lent = parent.and_then(|parent| parent.lent_title(is_of_dates, inquiry.is_in_page));
            let own = roles.title.map(|title| (index, title));
            let title =
                [lent, own].into_iter().flatten().max_by(|a, b| a.1.score.total_cmp(&b.1.score));
            let lent = parent.and_then(|parent| parent.start).filter(|_| !inquiry.is_in_page);
            let start = roles.start.map(|start| (index, start)).or(lent);
            let is_repeated = index > 0 || is_listed || table.rows.len() > 1;
            levels.push(Level { roles, title, start, head, is_repeated });
        }
        Self { inquiry, levels }
    }

    pub fn table(&self, index: usize) -> &'t DataTable<'t> {
        &self.inquiry.tables.list[index]
    }

    /// The best first.
    pub fn tables_of_events(&self) -> Vec<usize> {
        let mut found = self.best_within(0);
        if self.inquiry.tables.is_listed && found.is_empty() {
            return vec![0];
        }
        found.sort_by(|one, other| self.score(*other).total_cmp(&self.score(*one)));
        let Some(&best) = found.first() else { return found };
        // `upcoming` and `past` are both wanted, but not the `seasons` beside them.
        let start_key = |index: usize| self.levels[index].start?.1.column?.keys.last();
        found.retain(|&index| {
            let is_alike = start_key(index) == start_key(best) || self.is_called_events(index);
            index == best || is_alike && self.doubt(index).is_none()
        });
        found
    }

    /// The table itself, or those within it that are better.
    fn best_within(&self, index: usize) -> Vec<usize> {
        let children = self.table(index).children.iter();
        let mut within: Vec<_> = children.flat_map(|child| self.best_within(*child)).collect();
        if self.is_complete(index) {
            within.retain(|inner| self.replaces(*inner, index));
            within.extend(within.is_empty().then_some(index));
        }
        within
    }

    /// Whether the events are a list within `outer`, and not its own rows.
    fn replaces(&self, inner: usize, outer: usize) -> bool {
        let level = &self.levels[inner];
        let own =
            |choice: Option<(usize, BestColumn<'t>)>| choice.filter(|(table, _)| *table > outer);
        let is_dated = own(level.start)
            .is_some_and(|(_, start)| start.by_name >= weight::VAGUE_WORD)
            || level.is_of_hours();
        // A calendar or a festival has a name and a start too, but what it lists is wanted.
        let is_its_content = !self.levels[outer].is_repeated
            && own(level.title).is_some()
            && !self.is_aside(inner)
            && !self.inquiry.is_in_page;
        // Days that only borrow their calendar's name are not events, if they list some.
        let is_better_titled = self.levels[outer].title.is_some_and(|(table, _)| table < outer)
            && own(level.title).is_some_and(|(_, title)| title.by_name >= weight::WORD)
            && self.doubt(inner).is_none();
        // A plain list of dates says more than a date with an unusual name.
        let is_its_dates = level.head.has(KeySenses::DATE)
            && !level.head.has(KeySenses::OTHER_DATE)
            && own(level.title).is_none()
            && self.levels[outer].start.is_some_and(|(_, start)| !start.is_usual());
        // What only some meetings have is their agenda.
        let is_agenda = self.table(inner).parent == Some(outer)
            && self.levels[outer].roles.title.is_some()
            && self.levels[outer].roles.signs > 1
            && own(level.title).is_some()
            && 2 * self.table(inner).parents() <= self.table(outer).rows.len();
        let is_better = self.score(inner) > self.score(outer) + CLEARLY && !self.is_event(outer);
        !is_agenda
            && (is_dated && (self.is_called_events(inner) || is_its_content || is_its_dates)
                || is_better_titled
                || is_better)
    }

    fn is_called_events(&self, index: usize) -> bool {
        let is_aside = || {
            self.table(index)
                .keys
                .last()
                .is_some_and(|key| KeySenses::of(key).has(KeySenses::ASIDE | KeySenses::OTHER_DATE))
        };
        self.levels[index].head.has(KeySenses::EVENT | KeySenses::OCCURRENCE) && !is_aside()
    }

    fn is_aside(&self, index: usize) -> bool {
        let level = &self.levels[index];
        // A list under the name of a hall is of what is on there, if its items have starts.
        let is_of_places = level.head.has(KeySenses::PLACE) && level.roles.start.is_none();
        (level.head.has(KeySenses::ASIDE) || is_of_places) && !self.is_called_events(index)
    }

    fn signs(&self, index: usize) -> usize {
        self.levels[index].roles.signs + usize::from(self.is_called_events(index))
    }

    /// Whether its rows have a title and a start, at least one of them their own.
    fn is_complete(&self, index: usize) -> bool {
        let level = &self.levels[index];
        let Some((title, start)) = level.title.zip(level.start) else { return false };
        let is_named = start.1.by_name >= weight::WORD;
        let is_told = title.1.score >= weight::TOLD;
        let is_believed = match self.inquiry.is_in_page {
            true => !self.is_aside(index) && (is_named || self.signs(index) > 0),
            false => !self.is_aside(index) || is_named && start.0 == index || is_told,
        };
        (title.0 == index || start.0 == index || level.is_of_hours()) && is_believed
    }

    /// Whether its rows are events beyond doubt, whatever lists they hold.
    pub fn is_event(&self, index: usize) -> bool {
        self.levels[index].is_repeated && self.is_complete(index) && self.doubt(index).is_none()
    }

    fn score(&self, index: usize) -> f32 {
        let level = &self.levels[index];
        let own = [level.title, level.start].into_iter().flatten().map(|(_, choice)| choice.score);
        let called = if self.is_called_events(index) { weight::OF_EVENT } else { 0.0 };
        let aside = if self.is_aside(index) { weight::ASIDE } else { 0.0 };
        own.sum::<f32>() + called + aside + f32::from(level.is_repeated) / 2.0
    }

    /// Why its rows may not be events, or may have the wrong title or start.
    pub fn doubt(&self, index: usize) -> Option<String> {
        let level = &self.levels[index];
        let ((titled_by, title), (dated_by, start)) = level.title.zip(level.start)?;
        let signs_needed = match start.by_name {
            weight::WORD.. => 0,
            weight::VAGUE_WORD.. => 1,
            _ => 2,
        };
        let signs = self.signs(index) + if dated_by == index { 0 } else { self.signs(dated_by) };
        let is_plain_list = level.head.has(KeySenses::FILLER) || self.is_called_events(index);
        let is_of_dates = is_plain_list || level.head.has(KeySenses::DATE);
        if self.is_aside(index)
            || dated_by != index && !is_plain_list
            || titled_by != index && !is_of_dates
        {
            let list = self.table(index).keys.join(".");
            Some(format!("the items of {list:?} may not be events"))
        } else if signs < signs_needed
            || start.has_rival()
            || self.levels[dated_by].roles.is_start_disputed
        {
            Some(format!("{} may not be when the events start", name(start)))
        } else if let Some(column) = level.roles.unread_hours {
            Some(format!("{:?} may have the hours that the starts lack", column.keys.join(".")))
        } else if title.has_rival()
            || title.by_name < weight::VAGUE_WORD && (title.lead < CLEARLY || title.is_constant())
            || self.levels[titled_by].roles.is_title_borrowed
        {
            Some(format!("{} may not be the events' title", name(title)))
        } else {
            None
        }
    }

    /// How a table was read, for `extract --explain`.
    pub fn explain(&self, index: usize) -> String {
        let outward = std::iter::successors(Some(index), |at| self.table(*at).parent);
        let mut keys: Vec<_> =
            outward.flat_map(|at| self.table(at).keys.iter().rev()).copied().collect();
        keys.reverse();
        let level = &self.levels[index];
        let [title, start] = [level.title, level.start]
            .map(|own| own.map_or("nothing".into(), |(_, own)| name(own)));
        let list =
            if keys.is_empty() { String::new() } else { format!(" in {:?}", keys.join(".")) };
        format!("The events{list} have their title from {title} and their start from {start}.")
    }
}

impl<'t> Level<'t> {
    /// It lists the hours of the day around it.
    fn is_of_hours(&self) -> bool {
        self.head.has(KeySenses::OCCURRENCE) && self.roles.has(Slot::StartTime)
    }

    /// Its title, for a list within it to borrow. That costs least for a list of dates.
    fn lent_title(&self, is_of_dates: bool, is_in_page: bool) -> Option<(usize, BestColumn<'t>)> {
        let (table, title) = self.title?;
        let cost = match (is_of_dates, self.is_repeated) {
            (true, _) => 0.5,
            _ if is_in_page => return None,
            (false, true) => 3.5,
            (false, false) => 5.0,
        };
        Some((table, BestColumn { score: title.score - cost, ..title }))
    }
}

fn name(choice: BestColumn<'_>) -> String {
    choice.column.map_or("the mapping".into(), |column| format!("{:?}", column.keys.join(".")))
}
