//! The text pane, through the facade in `web/codemirror.ts`. Structured values cross as JSON.

use std::ops::Range;

use js_sys::futures::JsFuture;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use web_sys::HtmlElement;

use crate::finding::Severity;
use crate::form::Completion;
use crate::yaml::EditorPosition;

#[wasm_bindgen(raw_module = "./glue.js")]
extern "C" {
    #[wasm_bindgen(js_name = createEditor)]
    fn create_editor(parent: &HtmlElement, listener: JsValue) -> js_sys::Promise;

    #[derive(Clone)]
    pub type Editor;

    #[wasm_bindgen(method)]
    fn run(this: &Editor, command: &str);
}

#[derive(Serialize, Deserialize)]
pub struct Change {
    pub range: Range<EditorPosition>,
    pub text: String,
}

#[derive(Serialize)]
pub struct Problem {
    pub range: Range<EditorPosition>,
    pub severity: Severity,
    pub message: String,
    pub fix: Option<String>,
}

#[derive(Serialize)]
#[serde(tag = "do", rename_all = "camelCase")]
pub enum EditorCommand<'a> {
    Reset {
        text: &'a str,
    },
    Change(Change),
    /// Highlights a line and scrolls to it, leaving the focus where it is.
    Mark {
        at: Option<EditorPosition>,
    },
    Caret {
        at: EditorPosition,
        focus: bool,
    },
    Problems {
        problems: Vec<Problem>,
    },
}

#[derive(Deserialize)]
#[serde(tag = "event", rename_all = "camelCase")]
pub enum EditorEvent {
    /// The last comes first, so that each has the positions of the text as it was.
    Typed {
        changes: Vec<Change>,
        continues: bool,
    },
    Caret {
        at: EditorPosition,
    },
    /// By its index among the problems.
    Fix {
        problem: usize,
    },
    Complete {
        at: EditorPosition,
    },
    Hover {
        at: EditorPosition,
    },
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Answer {
    Completions { range: Range<EditorPosition>, items: Vec<Completion> },
    Help { range: Range<EditorPosition>, title: String, text: String },
}

impl Editor {
    /// None if CodeMirror could not be loaded.
    pub async fn create(
        parent: &HtmlElement,
        listener: impl Fn(EditorEvent) -> Option<Answer> + 'static,
    ) -> Option<Self> {
        let listener = Closure::<dyn Fn(String) -> String>::new(move |event: String| {
            let answer = listener(serde_json::from_str(&event).expect("the facade sends known events"));
            serde_json::to_string(&answer).expect("answers are plain data")
        });
        Some(JsFuture::from(create_editor(parent, listener.into_js_value())).await.ok()?.unchecked_into())
    }

    pub fn send(&self, command: &EditorCommand) {
        self.run(&serde_json::to_string(command).expect("commands are plain data"));
    }
}
