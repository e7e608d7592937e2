//! The first screen.

use leptos::prelude::*;

use super::app::App;
use super::intake;
use super::new_menu::{self, Start};
use crate::schema::{Kind, Starter, kubernetes};

/// On the first screen. The rest are under New.
const COMMON_KINDS: [&str; 3] = ["Deployment", "Service", "CronJob"];

/// A kind's starters, and then its empty document.
pub fn starts(kind: Kind) -> impl Iterator<Item = (&'static str, Start)> {
    let all = kind.starters().iter().copied().chain([Starter { title: "Empty", text: kind.empty() }]);
    all.map(move |Starter { title, text }| {
        (title, Start { stem: kind.id().into(), text: text.into(), schema: Some(kind.id().into()) })
    })
}

pub fn kubernetes_starts() -> impl Iterator<Item = (&'static str, Start)> {
    kubernetes::starters()
        .map(|Starter { title, text }| (title, Start { stem: title.to_lowercase(), text: text.into(), schema: None }))
}

fn card(
    app: App,
    title: &'static str,
    purpose: &'static str,
    starts: Vec<(&'static str, Start)>,
    more: AnyView,
) -> AnyView {
    let link = move |(title, start): (&'static str, Start)| {
        view! { <li><button class="link" on:click=move |_| intake::create(app, start.clone())>{title}</button></li> }
    };
    view! {
        <section class="kind" aria-label=title>
            <h3>{title}</h3>
            <p>{purpose}</p>
            <ul>{starts.into_iter().map(link).collect::<Vec<_>>()} {more}</ul>
        </section>
    }
    .into_any()
}

pub fn view(app: App) -> AnyView {
    let mut cards =
        Vec::from(Kind::ALL.map(|kind| card(app, kind.title(), kind.purpose(), starts(kind).collect(), ().into_any())));
    let common = kubernetes_starts().filter(|(title, _)| COMMON_KINDS.contains(title)).collect();
    let more = view! { <li><button class="link" aria-haspopup="dialog" on:click=move |event| new_menu::open(app, &event, intake::create)>"Another kind…"</button></li> };
    cards.push(card(app, "Kubernetes", "Any built-in kind of 1.34", common, more.into_any()));
    view! {
        <main class="welcome">
            <h2>"Edit infrastructure YAML in a form, checked as you type."</h2>
            <p class="lead">"One edit is a one-line diff. Nothing leaves this browser."</p>
            <div class="opening">
                <button class="button primary" on:click=move |_| intake::pick(app, false)>"Choose files…"</button>
                <button class="button" on:click=move |_| intake::pick(app, true)>"Choose a folder…"</button>
                <p>"or drop or paste YAML anywhere. A CRD or JSON Schema gives its documents a form, and a .tf file gives its containers."</p>
            </div>
            <p class="heading">"Or start from an example"</p>
            <div class="kinds">{cards}</div>
        </main>
    }
    .into_any()
}
