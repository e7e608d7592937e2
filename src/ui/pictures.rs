//! Draws a document's pictures. What they show is the kinds' business.

use leptos::prelude::*;

use super::app::App;
use super::form::Landing;
use crate::kinds::{Figure, Picture, Tile, Tone};

/// A tile in a flow with the gap below it, in pixels, as in overview.css. Fixed, so that the lines
/// between tiles can be drawn without measuring.
const FLOW_ROW: usize = 60;

pub fn view(app: App) -> AnyView {
    let pictures = Memo::new(move |_| app.overview(|overview| overview.pictures.clone()).unwrap_or_default());
    view! {
        <section class="pictures" aria-label="Overview" tabindex="0" hidden=move || pictures.read().is_empty()>
            {move || pictures.get().into_iter().map(|one| picture(app, one)).collect::<Vec<_>>()}
        </section>
    }
    .into_any()
}

fn picture(app: App, Picture { title, detail, figure }: Picture) -> AnyView {
    let tiles = |tiles: Vec<Tile>| tiles.into_iter().map(|one| tile(app, one)).collect::<Vec<_>>();
    let figure = match figure {
        Figure::Grid(all) => view! { <div class="grid">{tiles(all)}</div> }.into_any(),
        Figure::Bars(headings, all) => {
            let headings: Vec<_> = headings.into_iter().map(|heading| view! { <span>{heading}</span> }).collect();
            view! { <div class="bars"><div class="tile heads" aria-hidden="true">{headings}</div>{tiles(all)}</div> }
                .into_any()
        }
        Figure::Flow(columns) => {
            let counts: Vec<_> = columns.iter().map(|(_, all)| all.len()).collect();
            let column = |(index, (heading, all)): (usize, (String, Vec<Tile>))| {
                let links = counts.get(index + 1).map(|&next| links(&all, next));
                view! { <div class="stage"><p>{heading}</p>{tiles(all)}</div> {links} }
            };
            view! { <div class="flow">{columns.into_iter().enumerate().map(column).collect::<Vec<_>>()}</div> }
                .into_any()
        }
        Figure::Text(text) => {
            let parts: Vec<_> =
                text.split_inclusive(',').map(|part| view! { <span>{part.to_owned()}</span> }).collect();
            view! { <p class="literal">{parts}</p> }.into_any()
        }
    };
    view! { <h2>{title} " " <span>{detail}</span></h2> {figure} }.into_any()
}

fn tile(app: App, Tile { label, lines, tone, gauge, path, .. }: Tile) -> AnyView {
    let tone = match tone {
        Tone::Used => "tile used",
        Tone::Free => "tile free",
        Tone::Reserved => "tile reserved",
        Tone::Tight => "tile tight",
        Tone::Wrong => "tile wrong",
    };
    let title = format!("{label}\n{}", lines.join("\n"));
    let lines: Vec<_> = lines.into_iter().map(|line| view! { <span>{line}</span> }).collect();
    let is_inert = path.is_none();
    let go = move |_| path.iter().for_each(|path| app.reveal(path.clone(), Landing::Control));
    view! {
        <button class=tone title=title style=gauge.map(|percent| format!("--gauge:{percent}%")) disabled=is_inert on:click=go><b>{label}</b>{lines}</button>
    }
    .into_any()
}

fn links(from: &[Tile], targets: usize) -> AnyView {
    let middle = |index: usize| index * FLOW_ROW + FLOW_ROW / 2 - 2;
    let pairs = from.iter().enumerate().flat_map(|(index, tile)| {
        tile.leads_to.iter().filter(|&&to| to < targets).map(move |&to| (middle(index), middle(to)))
    });
    let curves: String = pairs.map(|(from, to)| format!("M0 {from}C12 {from} 12 {to} 24 {to}")).collect();
    view! { <svg width="24" height=from.len().max(targets) * FLOW_ROW aria-hidden="true"><path d=curves></path></svg> }
        .into_any()
}
