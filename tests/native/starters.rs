use formwork::schema::Kind;

use crate::session::Session;
use crate::support::{files, project, read};

fn starters() -> impl Iterator<Item = (Kind, &'static str)> {
    Kind::ALL.into_iter().flat_map(|kind| kind.starters().iter().map(move |starter| (kind, starter.text)))
}

#[test]
fn each_starter_is_recognised_and_has_no_findings() {
    for (kind, text) in starters() {
        let session = Session::new(text);
        assert_eq!(session.workspace.choice(session.id).schema.unwrap().kind, Some(kind));
        assert_eq!(session.messages(), [""; 0], "{text}");
    }
    for kind in Kind::ALL {
        let on_disk = files(project("schemas").join(kind.id()), &[".yaml"]);
        assert!(
            on_disk.len() >= 2
                && on_disk.iter().all(|file| kind.starters().iter().any(|starter| starter.text == read(file)))
        );
    }
}

#[test]
fn a_file_as_people_save_it_gives_the_same_findings() {
    let variants: [fn(&str) -> String; 9] = [
        |text| text.replace('\n', "\r\n"),
        |text| text.replace('\n', "\r"),
        |text| format!("\u{feff}{text}"),
        |text| text.trim_end().into(),
        |text| text.replace('\n', "  \n"),
        |text| text.replace('\n', "\n\n"),
        |text| text.replace(": ", ":   "),
        |text| format!("# Zoë’s café 😀\n---\n{text}...\n"),
        |text| text.lines().map(|line| format!("   {line}\n")).collect(),
    ];
    for (_, text) in starters() {
        let flawed = format!("{}surplús: 1\n", text.replacen("name: ", "name: 1.20\n#", 1).replace("\n#", " # "));
        let expected = Session::new(&flawed).messages();
        assert!(!expected.is_empty());
        for variant in variants {
            assert_eq!(Session::new(&variant(text)).messages(), [""; 0]);
            assert_eq!(Session::new(&variant(&flawed)).messages(), expected);
        }
    }
}
