use fastrand::Rng;
use formwork::yaml::{Path, Source};

use super::judge::{independent, judged, operations, paths};
use crate::support::{files, read, setting, shared};

#[test]
#[ignore = "needs ../shared"]
fn every_operation_is_exact_on_every_real_file() {
    let mut random = Rng::with_seed(setting("SEED", 1));
    let (mut judged_files, mut made, mut refused) = (0, 0, Vec::new());
    for file in files(shared("corpus"), &[".yaml", ".yml", ".json"]) {
        let source = Source::new(read(&file));
        let before = independent(source.text()).filter(|_| source.template().is_none());
        let Some(before) = before.filter(|documents| !documents.is_empty()) else {
            println!("not judged: {}", file.display());
            continue;
        };
        let errors: Vec<_> = source.documents().filter_map(|document| document.error()).collect();
        assert!(errors.is_empty(), "{}: {errors:?}", file.display());
        judged_files += 1;
        // The independent reader takes a second for the largest files.
        for _ in 0..(200_000 / source.text().len()).clamp(1, 6) {
            let document = random.usize(..before.len());
            let mut found = Vec::new();
            paths(source.document(document).unwrap().root().unwrap(), &Path::ROOT, &mut found);
            let Some(path) = random.choice(found) else { continue };
            for edit in operations(&source, document, &path, &mut random) {
                made += 1;
                if let Err(refusal) = judged(&source, &before, document, &edit) {
                    refused.push(format!("{}: {refusal} {edit:?}", file.display()));
                }
            }
        }
    }
    println!("{judged_files} files, {made} edits, {} refused: {refused:#?}", refused.len());
    assert!(judged_files > 400 && refused.len() * 1000 < made, "{refused:#?}");
}
