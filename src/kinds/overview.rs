//! Pictures and other outputs of a document, as plain data.

use serde::{Deserialize, Serialize};

use crate::yaml::Path;

/// More tiles or bars than this are summed up in one.
pub const MAX_SHOWN: usize = 64;

/// The present, in minutes since 1970 on the clock of a named time zone, or of UTC.
pub type Clock = fn(zone: Option<&str>) -> Option<i64>;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Overview {
    pub pictures: Vec<Picture>,
    pub output: Option<Output>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Picture {
    pub title: String,
    pub detail: String,
    pub figure: Figure,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Figure {
    Grid(Vec<Tile>),
    /// One to a line with its gauge, under headings for its label and each of its lines.
    Bars(Vec<String>, Vec<Tile>),
    /// Named columns, whose tiles lead to tiles of the next.
    Flow(Vec<(String, Vec<Tile>)>),
    Text(String),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tile {
    pub label: String,
    pub lines: Vec<String>,
    pub tone: Tone,
    /// In percent.
    pub gauge: Option<u8>,
    /// The field that a click leads to.
    pub path: Option<Path>,
    pub leads_to: Vec<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tone {
    #[default]
    Used,
    Free,
    Reserved,
    Tight,
    Wrong,
}

impl Tile {
    pub fn new(label: impl Into<String>, lines: impl IntoIterator<Item = String>) -> Self {
        Self {
            label: label.into(),
            lines: lines.into_iter().filter(|line| !line.is_empty()).collect(),
            ..Self::default()
        }
    }

    pub fn toned(self, tone: Tone) -> Self {
        Self { tone, ..self }
    }

    pub fn at(self, path: Path) -> Self {
        Self { path: Some(path), ..self }
    }

    pub fn filled(self, part: f64, whole: f64) -> Self {
        Self { gauge: Some((100.0 * part / whole).ceil().clamp(0.0, 100.0) as u8), ..self }
    }
}

pub fn capped(tiles: impl IntoIterator<Item = Tile>) -> Vec<Tile> {
    let mut tiles: Vec<_> = tiles.into_iter().collect();
    if tiles.len() > MAX_SHOWN {
        let more = tiles.split_off(MAX_SHOWN - 1).len();
        tiles.push(Tile::new(format!("{more} more"), []).toned(Tone::Free));
    }
    tiles
}

/// What a document renders to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Output {
    pub target: Target,
    pub file_name: String,
    pub text: String,
    /// What the document sets and the text does not reflect, each with the reason.
    pub unused: Vec<(Path, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Target {
    Kubernetes,
    Terraform,
}
