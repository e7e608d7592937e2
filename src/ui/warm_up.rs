//! Opens a document for nobody to see. Browsers compile each function when it is first called, and
//! optimise it once it has run for a while, which would otherwise delay the user's own first form.

use leptos::mount::mount_to;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsCast;

use super::app::App;
use super::{files, form};
use crate::workspace::Incoming;
use crate::yaml::Source;

/// Enough for the parser to be optimised.
const ROUNDS: usize = 60;
/// Between them they have each kind of row.
const SCHEMA: &str = r##"{"type": "object", "required": ["name"], "properties": {
    "name": {"type": "string", "description": "A `name`."}, "size": {"type": "integer", "default": 1},
    "side": {"enum": ["a", "b"]}, "day": {"enum": ["a", "b", "c", "d", "e", "f"]},
    "rows": {"items": {"$ref": "#/$defs/row"}}}, "$defs": {"row": {"properties": {"name": {}}}}}"##;
const DOCUMENT: &str = "# yaml-language-server: $schema=b.json
name: 'a' # b
size: 1
side: a
day: a
rows:
  - name: a
chips: [a]
cards:
  - lines: |
      a
      b
";

pub fn run(real: App) {
    spawn_local(async move {
        Source::read_in_turns([DOCUMENT, "---\n", SCHEMA, "\n---\n"].concat().repeat(ROUNDS), async |_| ()).await;
        let (app, mut incoming) = (App::new(), Vec::new());
        for (name, text) in [("a.yaml", DOCUMENT), ("b.json", SCHEMA)] {
            incoming.push(Incoming::new(name, Source::read_in_turns(text.into(), async |_| ()).await));
        }
        app.show_file(app.change(|workspace| workspace.take_in(incoming))[0].id);
        real.read(super::rescue::remember);
        let nowhere = document().create_element("div").expect("`div` is an element").unchecked_into();
        mount_to(nowhere, move || (files::view(app), form::view(app))).forget();
    });
}
