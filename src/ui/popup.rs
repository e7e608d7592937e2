//! The one menu that can be open, with a search box if it is long.

use std::sync::Arc;

use leptos::prelude::*;
use send_wrapper::SendWrapper;
use web_sys::{Event, HtmlElement, KeyboardEvent};

use super::app::App;
use super::prose::prose;
use crate::browser::dom;

const MAX_ITEMS: usize = 120;
const MARGIN: f64 = 8.0;

#[derive(Clone)]
pub struct Item {
    pub heading: Option<String>,
    pub label: String,
    pub detail: String,
    pub run: Arc<dyn Fn() + Send + Sync>,
}

impl Item {
    pub fn new(label: impl Into<String>, run: impl Fn() + Send + Sync + 'static) -> Self {
        Self { heading: None, label: label.into(), detail: String::new(), run: Arc::new(run) }
    }
}

type Items = Arc<dyn Fn(&str) -> Vec<Item> + Send + Sync>;

#[derive(Clone)]
pub struct Popup {
    /// Where the focus goes back to.
    opener: Option<SendWrapper<HtmlElement>>,
    is_centred: bool,
    query: String,
    /// The search box's label, if there is one.
    search: Option<&'static str>,
    items: Items,
}

/// Opens below the button that was pressed. `items` gets the search text.
pub fn open(
    app: App,
    event: &Event,
    search: Option<&'static str>,
    items: impl Fn(&str) -> Vec<Item> + Send + Sync + 'static,
) {
    let opener = dom::closest(event, "button").map(SendWrapper::new);
    show(app, Popup { opener, is_centred: false, query: String::new(), search, items: Arc::new(items) });
}

/// Opens in the middle, with `query` in its box.
pub fn ask(app: App, label: &'static str, query: String, items: impl Fn(&str) -> Vec<Item> + Send + Sync + 'static) {
    close(app);
    let opener = dom::focused().map(SendWrapper::new);
    show(app, Popup { opener, is_centred: true, query, search: Some(label), items: Arc::new(items) });
}

fn show(app: App, popup: Popup) {
    app.popup.set(Some(popup));
    dom::focus_soon(".popup input, .popup button");
}

/// Those with all the query's words in their heading or label.
pub fn matching(mut items: Vec<Item>, query: &str) -> Vec<Item> {
    let query = query.to_lowercase();
    items.retain(|item| {
        let text = format!("{} {}", item.heading.as_deref().unwrap_or_default(), item.label).to_lowercase();
        query.split_whitespace().all(|word| text.contains(word))
    });
    items
}

pub fn view(app: App) -> AnyView {
    (move || app.popup.get().map(|popup| panel(app, popup))).into_any()
}

fn close(app: App) {
    if let Some(popup) = app.popup.get_untracked() {
        popup.opener.iter().for_each(|opener| dom::focus(opener));
        app.popup.set(None);
    }
}

fn panel(app: App, popup: Popup) -> AnyView {
    let query = RwSignal::new(popup.query.clone());
    let (items, is_searchable) = (popup.items.clone(), popup.search.is_some());
    let list = move || {
        let query = query.get();
        // More kinds are listed once they are loaded.
        app.definitions.track();
        let mut items = untrack(|| items(&query));
        let mut last = None;
        for item in &mut items {
            if std::mem::replace(&mut last, item.heading.clone()) == item.heading {
                item.heading = None;
            }
        }
        let note = match items.len() {
            0 => Some("Nothing matches.".to_owned()),
            count => {
                count.checked_sub(MAX_ITEMS + 1).map(|more| format!("{} more. Type to narrow the list.", more + 1))
            }
        };
        let buttons: Vec<_> = items.into_iter().take(MAX_ITEMS).map(|item| button(app, item)).collect();
        view! { {buttons} {note.map(|note| view! { <p class="quiet">{note}</p> })} }
    };
    let search = popup.search.map(|label| {
        view! { <input type="search" aria-label=label placeholder=label autocomplete="off" spellcheck="false" prop:value=popup.query.clone() on:input=move |event| query.set(event_target_value(&event)) /> }
    });
    view! {
        <div class="backdrop" on:click=move |_| close(app)></div>
        <div class="popup" class:searchable=is_searchable class:centred=popup.is_centred role="dialog" aria-label=popup.search.unwrap_or("Menu") style=popup.opener.as_ref().filter(|_| !popup.is_centred).map(|opener| position(opener)) on:keydown=move |event| on_key(app, &event)>
            {search}
            <div class="popup-items">{list}</div>
        </div>
    }
    .into_any()
}

fn button(app: App, item: Item) -> AnyView {
    let choose = move |_| {
        close(app);
        (item.run)();
    };
    let detail = (!item.detail.is_empty()).then(|| view! { <small>{prose(&item.detail)}</small> });
    view! {
        {item.heading.map(|heading| view! { <p class="heading">{heading}</p> })}
        <button on:click=choose><span>{item.label}</span>{detail}</button>
    }
    .into_any()
}

/// Towards whichever side has more room.
fn position(opener: &HtmlElement) -> String {
    let place = opener.get_bounding_client_rect();
    let page = document().document_element().expect("a page has a root").get_bounding_client_rect();
    let (below, right) = (page.height() - place.bottom(), page.width() - place.right());
    let vertical = if below > 320.0 || below > place.top() {
        ("top", place.bottom(), below)
    } else {
        ("bottom", page.height() - place.top(), place.top())
    };
    let horizontal = if right > place.left() || right > 420.0 { ("left", place.left()) } else { ("right", right) };
    let inset = horizontal.1.min(page.width() - 300.0).max(MARGIN);
    format!(
        "{}:{:.0}px;max-height:{:.0}px;{}:{inset:.0}px;max-width:{:.0}px",
        vertical.0,
        vertical.1 + 4.0,
        (vertical.2 - 2.0 * MARGIN).min(560.0),
        horizontal.0,
        page.width() - inset - MARGIN
    )
}

fn on_key(app: App, event: &KeyboardEvent) {
    let Some(panel) = dom::closest(event, ".popup") else { return };
    let stops = dom::all_in(&panel, "input, button");
    let here = stops.iter().position(|stop| Some(stop) == dom::focused().as_ref()).unwrap_or(0);
    let step = |by: usize| stops.get((here + by) % stops.len().max(1)).into_iter().for_each(dom::focus);
    match event.key().as_str() {
        "Escape" => close(app),
        "ArrowUp" => step(stops.len().saturating_sub(1)),
        "Tab" if event.shift_key() => step(stops.len().saturating_sub(1)),
        "ArrowDown" | "Tab" => step(1),
        "Enter" if dom::closest(event, "input").is_some() => {
            dom::find_in(&panel, "button").iter().for_each(HtmlElement::click)
        }
        _ => return,
    }
    event.prevent_default();
}
