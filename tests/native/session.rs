//! A user at the form, without a browser.

use std::sync::Arc;

use formwork::check::Checker;
use formwork::finding::Finding;
use formwork::form::{Body, Command, Field, Group, Input};
use formwork::workspace::{DocumentId, Workspace};
use formwork::yaml::Path;
use serde_json::Value;

pub struct Session {
    pub workspace: Workspace,
    pub id: DocumentId,
}

thread_local!(static CHECKER: std::cell::RefCell<Checker> = Default::default());

impl Session {
    pub fn new(text: &str) -> Self {
        let mut workspace = Workspace::default();
        let file = workspace.open("input.yaml", text.into());
        Self { workspace, id: DocumentId { file, index: 0 } }
    }

    pub fn with_schema(schema: Value, text: &str) -> Self {
        Self::new(text).beside("schema.json", &schema.to_string())
    }

    pub fn beside(mut self, name: &str, text: &str) -> Self {
        self.workspace.open(name, text.into());
        self
    }

    pub fn text(&self) -> &str {
        self.workspace.file(self.id.file).unwrap().text()
    }

    pub fn path(&mut self, pointer: &str) -> Path {
        self.workspace.with_form(self.id, |form, state| form.path_of(pointer, state)).unwrap().unwrap()
    }

    /// The page draws the form before and after everything that the user does.
    pub fn root(&mut self) -> Arc<Field> {
        self.workspace.with_form(self.id, |form, state| form.build(state)).unwrap()
    }

    #[track_caller]
    pub fn field(&mut self, pointer: &str) -> Field {
        self.root().find(pointer).unwrap_or_else(|| panic!("{pointer} is not shown")).clone()
    }

    #[track_caller]
    pub fn input(&mut self, pointer: &str) -> Input {
        let Body::Input(input) = self.field(pointer).body else { panic!("{pointer} is no text box") };
        input
    }

    #[track_caller]
    pub fn group(&mut self, pointer: &str) -> Group {
        self.field(pointer).group().unwrap().clone()
    }

    pub fn labels(&mut self, pointer: &str) -> Vec<String> {
        self.group(pointer).children.iter().map(|child| child.label.clone()).collect()
    }

    #[track_caller]
    pub fn perform(&mut self, pointer: &str, command: impl FnOnce(Path) -> Command) {
        self.root();
        let command = command(self.path(pointer));
        self.workspace.perform(self.id, command).unwrap();
    }

    /// Empties the control, types key by key, and leaves it.
    #[track_caller]
    pub fn type_in(&mut self, pointer: &str, text: &str) {
        for end in (0..=text.len()).filter(|&end| text.is_char_boundary(end)) {
            self.perform(pointer, |path| Command::Type(path, text[..end].into()));
        }
        self.workspace.end_typing(self.id.file);
    }

    /// Picks from a row's menu.
    #[track_caller]
    pub fn act(&mut self, pointer: &str, label: &str) {
        self.root();
        let path = self.path(pointer);
        let actions = self.workspace.with_form(self.id, |form, state| form.actions(state, &path)).unwrap();
        let action =
            actions.iter().find(|action| action.label == label).unwrap_or_else(|| panic!("no {label} in {actions:?}"));
        self.perform(pointer, |_| action.command.clone());
    }

    pub fn findings(&self) -> Vec<Finding> {
        CHECKER.with_borrow_mut(|checker| self.workspace.check(self.id.file, checker))
    }

    /// Each as `rule pointer`.
    pub fn marks(&self) -> Vec<String> {
        self.findings()
            .iter()
            .map(|finding| format!("{} {}", finding.rule, finding.path.pointer()).trim().into())
            .collect()
    }

    pub fn messages(&self) -> Vec<String> {
        self.findings().into_iter().map(|finding| finding.message).collect()
    }

    /// Applies the fix, which must remove its finding and leave a file that parses.
    #[track_caller]
    pub fn fix(&mut self, finding: &Finding) {
        let edits = finding.fix.clone().unwrap_or_else(|| panic!("no fix for {finding:?}")).edits;
        let count = |findings: &[Finding]| {
            findings.iter().filter(|other| other.rule == finding.rule && other.message == finding.message).count()
        };
        let before = count(&self.findings());
        self.workspace.perform(DocumentId { index: finding.document, ..self.id }, Command::Apply(edits)).unwrap();
        let after = self.findings();
        assert!(
            count(&after) < before && after.iter().all(|other| other.rule != "syntax"),
            "{finding:?} is not mended:\n{}",
            self.text()
        );
    }

    #[track_caller]
    pub fn fix_all(&mut self) -> &str {
        while let Some(finding) = self.findings().into_iter().find(|finding| finding.fix.is_some()) {
            self.fix(&finding);
        }
        self.text()
    }
}

/// A schema for a mapping with these properties.
pub fn object(properties: Value) -> Value {
    serde_json::json!({ "type": "object", "properties": properties })
}
