//! The operator's pages as the daemon serves them.

use askama::Template;

use super::{Links, Merged, SiteDetail, SiteList, View, phrases::prose};
use crate::publish::web::{
    access::Access,
    frame::Frame,
    reply::{Failure, Reply},
    visit::Visit,
};

#[derive(Template)]
#[template(path = "operator/page.html")]
struct OperatorPage<'a> {
    frame: Frame<'a>,
    database_trouble: Option<String>,
    content: String,
}

/// `/sites`.
pub(in crate::publish::web) fn sites(visit: &Visit) -> Result<Reply, Failure> {
    let (view, asked) = (view(visit), visit.asked);
    let mut list =
        SiteList::of(&view, asked.filter.search.as_deref().unwrap_or_default(), asked.page)?;
    list.in_full = in_full(visit);
    framed(visit, "Sites", &list)
}

/// `/sites/NAME`.
pub(in crate::publish::web) fn site(visit: &Visit) -> Result<Reply, Failure> {
    if let Some(address) = in_full(visit) {
        return Ok(Reply::moved(address));
    }
    let (view, name) = (view(visit), visit.subject());
    framed(visit, &name, &SiteDetail::of(&view, &name)?.ok_or(Failure::NotFound)?.with_next_step())
}

/// What the operator sees on a merged event's page, and readers do not.
pub(in crate::publish::web) fn merged(
    visit: &Visit,
    event: i64,
) -> rusqlite::Result<Option<Merged>> {
    match visit.asked.access > Access::Reader && !visit.asked.is_embedded {
        true => Merged::of(&view(visit), event),
        false => Ok(None),
    }
}

pub(super) fn view<'a>(visit: &'a Visit) -> View<'a> {
    View {
        connection: visit.connection,
        folder: &visit.setup.sites,
        settings: &visit.asked.settings,
        now: visit.now(),
        links: Links { root: visit.asked.root(), agenda: "", token: None },
        recent: Some(&visit.setup.recent),
        shows_text: visit.asked.access == Access::Operator,
    }
}

fn framed(visit: &Visit, heading: &str, content: &impl Template) -> Result<Reply, Failure> {
    Reply::html(&OperatorPage {
        frame: Frame::new(visit.asked, heading),
        database_trouble: visit.setup.trouble.borrow().clone(),
        content: content.render()?,
    })
}

/// The page's address on the operator's port, if this request may not see all of it.
fn in_full(visit: &Visit) -> Option<String> {
    let (asked, address) = (visit.asked, visit.setup.operator_address);
    (asked.access < Access::Operator).then(|| format!("http://{address}{}", asked.path))
}
