use std::task::{Context, Poll, Waker};
use std::time::{Duration, Instant};

use fastrand::Rng;
use formwork::yaml::{Path, Source, Splice};

use super::generate;
use super::judge::{independent, judged, operations, paths};
use crate::support::setting;

fn all_paths(source: &Source, document: usize) -> Vec<Path> {
    let mut found = Vec::new();
    if let Some(root) = source.document(document).unwrap().root() {
        paths(root, &Path::ROOT, &mut found);
    }
    found
}

/// Everything that can be seen of how a file was read.
fn reading(source: &Source) -> String {
    let describe = |(index, document): (usize, &std::sync::Arc<formwork::yaml::Document>)| {
        let places: Vec<_> = all_paths(source, index)
            .iter()
            .map(|path| {
                let entry = document.get(&path.parent()).unwrap().child_entry(path.last().unwrap()).unwrap();
                (
                    source.locate(index, path, true),
                    source.locate(index, path, false),
                    entry.value().source(),
                    entry.comment(),
                )
            })
            .collect();
        format!("{} {:?} {:?} {places:?}\n", document.to_json(), document.error(), document.hazards())
    };
    source.documents().enumerate().map(describe).collect()
}

#[test]
fn random_edit_sequences_do_exactly_what_they_say() {
    let (mut made, mut refused) = (0, Vec::new());
    for seed in 0..setting("SEEDS", 1500) {
        let mut random = Rng::with_seed(seed);
        let mut source = Source::new(generate::file(&mut random));
        for _ in 0..8 {
            let before = independent(source.text()).unwrap_or_else(|| panic!("{}", source.text()));
            let ours: Vec<_> = source.documents().map(|document| document.to_json()).collect();
            assert_eq!(ours, before, "{}", source.text());
            let document = random.usize(..before.len());
            let Some(path) = random.choice(all_paths(&source, document)) else { break };
            let edits = operations(&source, document, &path, &mut random);
            let edit = random.choice(edits).unwrap();
            // A merge needs a mapping, so this is the one edit that has no meaning.
            let node = source.document(document).unwrap().get(edit.path());
            if node.is_some_and(|node| node.is_map() && !node.shared_with().is_empty())
                && matches!(edit, formwork::yaml::Edit::Set { .. })
            {
                continue;
            }
            made += 1;
            match judged(&source, &before, document, &edit) {
                Ok(edited) => source = edited,
                Err(refusal) => refused.push(format!("{refusal} {edit:?}\n{}", source.text())),
            }
        }
    }
    refused.sort_by_key(String::len);
    println!("{made} edits, {} refused", refused.len());
    assert!(
        refused.len() * 1000 < made,
        "{} of {made} refused:\n{}",
        refused.len(),
        refused[..refused.len().min(6)].join("\n=====\n")
    );
}

/// `make fuzz` runs this for ten minutes.
#[test]
fn damaged_text_never_panics_and_reads_as_a_fresh_parse_would() {
    const SCRAPS: &[&str] = &[
        "",
        "",
        " ",
        "  ",
        "\n",
        "\r",
        "\r\n",
        "\t",
        "-",
        "- ",
        ":",
        ": ",
        "? ",
        "#",
        " # c",
        "[",
        "]",
        "{",
        "}",
        ",",
        "\"",
        "'",
        "|",
        "|+",
        ">2",
        "&a1 ",
        "*a1",
        "<<: ",
        "!t ",
        "!!str ",
        "---\n",
        "...\n",
        "%YAML 1.1\n",
        "k: v\n",
        "x",
        "é",
        "\u{feff}",
        "{{",
        "\\",
    ];
    let deadline = Instant::now() + Duration::from_secs(setting("FUZZ_SECONDS", 0));
    let mut seed = 0;
    while seed < 1500 || Instant::now() < deadline {
        seed += 1;
        let mut random = Rng::with_seed(seed);
        let mut source = Source::new(generate::file(&mut random));
        for _ in 0..12 {
            let text = source.text();
            let start = text.floor_char_boundary(random.usize(..=text.len()));
            let end = text.floor_char_boundary(start + random.choice([0, 0, 1, 3, 12]).unwrap());
            let damaged = source.spliced(&Splice::new(start..end, *random.choice(SCRAPS).unwrap()));
            let note = Note(damaged.text());
            assert_eq!(reading(&damaged), reading(&Source::new(damaged.text())));
            let (document, _) = damaged.place_at(start);
            if let Some(path) = random.choice(all_paths(&damaged, document)) {
                let edits = operations(&damaged, document, &path, &mut random);
                if let Ok(edited) = damaged.edited(document, &random.choice(edits).unwrap(), &|_| Vec::new()) {
                    assert_eq!(reading(&edited), reading(&Source::new(edited.text())));
                }
            }
            drop(note);
            if damaged.documents().all(|document| document.error().is_none()) || random.u8(..4) == 0 {
                source = damaged;
            }
        }
    }
    println!("{seed} files, each damaged 12 times");
}

fn long_list(count: usize) -> String {
    let item = |index| format!("  - name: a{index}\n    script: |\n      run\n    ports: [80, '81']\n");
    format!("kind: a\nitems:\n{}last: 1\n", (0..count).map(item).collect::<String>())
}

#[test]
fn typing_far_down_reads_as_a_fresh_parse_would_at_every_key() {
    for line_break in ["\n", "\r\n", "\r"] {
        let text = long_list(12).replace('\n', line_break);
        for (at, _) in text.match_indices(line_break).skip(36) {
            let mut source = Source::new(&text);
            for (count, key) in "\n    new: {a: \"b\"}\n\t- x".char_indices() {
                source = source.spliced(&Splice::new(at + count..at + count, key));
                assert_eq!(reading(&source), reading(&Source::new(source.text())), "{:?}", source.text());
            }
        }
    }
}

#[test]
fn adding_to_the_end_of_a_list_leaves_the_other_items_unread() {
    let before = Source::new(long_list(12));
    let at = before.text().find("last:").unwrap();
    let after = before.spliced(&Splice::new(at..at, "  - name: new\n"));
    let path = Path::of_keys(&["items"]).join(5);
    let [old, new] = [&before, &after].map(|source| source.document(0).unwrap().get(&path).unwrap());
    assert!(old.is_shared_with(new));
}

#[test]
fn reading_in_turns_pauses_often_and_reads_the_same() {
    let text = format!("{}---\nbroken: [\n---\n{}", long_list(900), long_list(2));
    let mut pauses = Vec::new();
    let read = {
        let reading = std::pin::pin!(Source::read_in_turns(text.clone(), async |read| pauses.push(read)));
        reading.poll(&mut Context::from_waker(Waker::noop()))
    };
    let Poll::Ready(source) = read else { panic!("nothing was waited for") };
    assert_eq!(reading(&source), reading(&Source::new(&text)));
    assert!(pauses.len() > 5 && pauses.windows(2).all(|pair| pair[1] - pair[0] < text.len() / 4), "{pauses:?}");
}

/// Prints the input if the test panics while this lives.
struct Note<'a>(&'a str);

impl Drop for Note<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            println!("input: {:?}", self.0);
        }
    }
}
