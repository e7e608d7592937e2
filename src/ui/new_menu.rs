//! Everything that a new document can start from.

use web_sys::Event;

use super::app::App;
use super::popup::{self, Item};
use super::{definitions, welcome};
use crate::schema::{Kind, Listing, kubernetes};

/// What a new document is made from.
#[derive(Clone)]
pub struct Start {
    /// For a new file's name.
    pub stem: String,
    pub text: String,
    /// Picked for it, if its text does not say as much.
    pub schema: Option<String>,
}

pub fn open(app: App, event: &Event, create: fn(App, Start)) {
    definitions::load(app);
    popup::open(app, event, Some("Search kinds"), move |query| popup::matching(items(app, create), query));
}

pub fn ask(app: App, create: fn(App, Start)) {
    definitions::load(app);
    popup::ask(app, "Search kinds", String::new(), move |query| popup::matching(items(app, create), query));
}

fn items(app: App, create: fn(App, Start)) -> Vec<Item> {
    let item = |heading: &str, label: &str, start: Start| Item {
        heading: Some(heading.into()),
        ..Item::new(label, move || create(app, start.clone()))
    };
    let listed = |heading: &str, Listing { id, title, empty }: Listing| {
        let stem = if empty.is_empty() {
            "new".into()
        } else {
            title.split([' ', '/']).next().unwrap_or_default().to_lowercase()
        };
        item(heading, &title, Start { stem, schema: empty.is_empty().then_some(id), text: empty })
    };
    let open = app.read(|workspace| workspace.catalog().listings());
    let mut items: Vec<_> = open.into_iter().map(|listing| listed("From open schemas", listing)).collect();
    for kind in Kind::ALL {
        items.extend(welcome::starts(kind).map(|(title, start)| item(kind.title(), title, start)));
    }
    items.extend(welcome::kubernetes_starts().map(|(title, start)| item("Kubernetes", title, start)));
    let mut all: Vec<_> = kubernetes::ids().map(Listing::of_kind).collect();
    all.sort_by(|one, other| one.title.cmp(&other.title));
    items.extend(all.into_iter().map(|listing| listed("Empty, of any Kubernetes kind", listing)));
    items
}
