use leptos::prelude::*;

/// Text in which backticks mark code. It only ever becomes text nodes, never markup.
pub fn prose(text: &str) -> AnyView {
    let part = |(index, part): (usize, &str)| match index % 2 {
        0 => part.to_owned().into_any(),
        _ => view! { <code>{part.to_owned()}</code> }.into_any(),
    };
    text.split('`').enumerate().map(part).collect::<Vec<_>>().into_any()
}
