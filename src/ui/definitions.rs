//! Fetches Kubernetes' definitions from the site when they are first needed.

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::app::App;
use crate::browser::{dom, site};
use crate::schema::{Reason, kubernetes};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Loading {
    #[default]
    NotAsked,
    Busy,
    Failed,
    Done,
}

pub fn watch(app: App) {
    Effect::new(move || {
        if app.definitions.get() == Loading::NotAsked && is_awaited(app) {
            load(app);
        }
    });
}

/// By the current document.
pub fn is_awaited(app: App) -> bool {
    kubernetes::is_pending()
        && app.current.get().is_some_and(|id| app.read(|workspace| workspace.choice(id).reason) == Reason::Pending)
}

pub fn load(app: App) {
    if matches!(app.definitions.get_untracked(), Loading::Busy | Loading::Done) {
        return;
    }
    app.definitions.set(Loading::Busy);
    spawn_local(async move {
        let is_loaded = site::fetch("kubernetes.json").await.is_some_and(|text| kubernetes::load(&text));
        // Reading them and drawing the form would be too long for one task.
        dom::give_way().await;
        app.definitions.set(if is_loaded { Loading::Done } else { Loading::Failed });
        app.change(|_| ());
    });
}

/// Stands in for the form until they are there.
pub fn view(app: App) -> AnyView {
    let state = Memo::new(move |_| is_awaited(app).then(|| app.definitions.get()));
    (move || {
        state.get().map(|state| match state {
            Loading::Failed => view! {
                <p class="banner" role="alert">
                    "Kubernetes' schemas could not be loaded from this site. The YAML can still be edited. "
                    <button class="link" on:click=move |_| load(app)>"Try again"</button>
                </p>
            }
            .into_any(),
            _ => view! { <p class="waiting" role="status">"Loading Kubernetes' schemas…"</p> }.into_any(),
        })
    })
    .into_any()
}
