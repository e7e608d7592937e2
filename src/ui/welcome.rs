//! The first screen.

use leptos::prelude::*;

use super::app::App;
use super::{intake, top_bar};
use crate::schema::{Kind, Starter};

/// A kind's starters, and then its empty document.
pub fn starts(kind: Kind) -> impl Iterator<Item = Starter> {
    kind.starters().iter().copied().chain([Starter { title: "Empty", text: kind.empty() }])
}

pub fn view(app: App) -> AnyView {
    let card = move |kind: Kind| {
        let start = move |start: Starter| {
            let create = move |_| intake::create(app, kind.id(), start.text.into(), Some(kind.id()));
            view! { <li><button class="link" on:click=create>{start.title}</button></li> }
        };
        view! {
            <section class="kind" aria-label=kind.title()>
                <h3>{kind.title()}</h3>
                <p>{kind.purpose()}</p>
                <ul>{starts(kind).map(start).collect::<Vec<_>>()}</ul>
            </section>
        }
    };
    view! {
        <main class="welcome">
            <h2>"Edit infrastructure YAML in a form, checked as you type."</h2>
            <p class="lead">"One edit is a one-line diff. Nothing leaves this browser."</p>
            <div class="opening">
                <button class="button primary" on:click=|_| top_bar::ask_for_files()>"Choose files…"</button>
                <p>"or drop or paste YAML anywhere. A JSON Schema gives its documents a form, and a .tf file gives its containers."</p>
            </div>
            <p class="heading">"Or start from an example"</p>
            <div class="kinds">{Kind::ALL.map(card)}</div>
        </main>
    }
    .into_any()
}
