//! One schema.org event as a draft.

use serde_json::Value;

use super::graph::{Graph, members, text, types};
use crate::{
    feed::{draft::Draft, object},
    mapping::{FieldMapping, MAPPED, Slot, scalar},
};

pub(super) fn draft<'a>(event: &'a Value, graph: &Graph<'a>) -> Draft {
    let mut draft = Draft::default();
    // Producers also use names of their own, such as "startTime" or "venue".
    object::gather(event, &FieldMapping::default(), &mut draft);
    draft.clear(Slot::Id);
    let texts = [
        ("name", Slot::Title),
        ("description", Slot::Description),
        ("startDate", Slot::StartsAt),
        ("endDate", Slot::EndsAt),
    ];
    for (property, slot) in texts {
        draft.offer(slot, MAPPED, &text(event, property).unwrap_or_default());
    }
    draft.offer(Slot::Status, MAPPED, members(event, "eventStatus").next().unwrap_or_default());
    let image = graph
        .first(event, "image")
        .and_then(|image| text(image, "url").or_else(|| text(image, "contentUrl")));
    draft.offer(Slot::Image, MAPPED, &image.unwrap_or_default());
    add_location(event, graph, &mut draft);

    let offers: Vec<_> = graph.all(event, "offers").collect();
    if !offers.is_empty()
        && offers.iter().all(|offer| members(offer, "availability").eq(["SoldOut"]))
    {
        draft.set(Slot::SoldOut, "true");
    }
    // Many give the event's own page as the place to buy.
    let own = draft.get(Slot::Url).map(String::from);
    draft.links.retain(|link| Some(&link.url) != own.as_ref());
    draft
}

/// A location is a text, a Place, a PostalAddress or a VirtualLocation, or a list of those.
fn add_location<'a>(event: &'a Value, graph: &Graph<'a>, draft: &mut Draft) {
    let is_online = |location: &&Value| types(location).any(|name| name == "VirtualLocation");
    let (online, physical): (Vec<_>, Vec<_>) = graph.all(event, "location").partition(is_online);
    for url in online.iter().filter_map(|location| text(location, "url")) {
        draft.link("Online", &url);
    }
    let Some(location) = physical.first().copied() else { return };
    let address = graph.first(location, "address").unwrap_or(location);
    let point = graph.first(location, "geo").unwrap_or(location);
    let town = text(address, "addressLocality");
    let street =
        text(address, "streetAddress").or_else(|| scalar(address).filter(|_| location.is_object()));
    let name =
        scalar(location).or_else(|| text(location, "name")).or_else(|| text(address, "name"));
    for (slot, value) in [
        (Slot::Place, name.or_else(|| town.clone().filter(|_| street.is_none()))),
        (Slot::Address, street),
        (Slot::City, town),
        (Slot::Region, text(address, "addressRegion")),
        (Slot::Postcode, text(address, "postalCode")),
        (Slot::Latitude, text(point, "latitude")),
        (Slot::Longitude, text(point, "longitude")),
    ] {
        draft.clear(slot);
        draft.offer(slot, MAPPED + 1, &value.unwrap_or_default());
    }
}
