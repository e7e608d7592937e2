//! Files that are partial on purpose.

use serde_json::json;

use crate::session::Session;

const PATCH: &str = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\nspec:\n  replicas: many\n  template:\n    spec:\n      \
    containers: [{name: a, $patch: delete, volumeMounts: [{name: v, mountPath: /v}]}]\n";

#[test]
fn a_patch_is_known_by_its_mark_or_its_kustomization() {
    let mut session = Session::new(&PATCH.replace('\n', "\r\n"));
    assert!(session.marks().len() > 3);
    session.workspace.mark_partial(session.id, true);
    assert_eq!(
        (session.marks(), &session.text()[..23]),
        (vec!["type /spec/replicas".into()], "# formwork: partial\r\nap")
    );
    session.workspace.mark_partial(session.id, false);
    assert_eq!(session.text(), PATCH.replace('\n', "\r\n"));
    let listed = |name: &str, kustomization: &str, list: &str| {
        let mut session = Session::new(PATCH).beside(kustomization, list);
        session.workspace.rename(session.id.file, name.into());
        session.marks().len() == 1
    };
    assert!(listed("web.yaml", "kustomization.yaml", "patches: [{path: patches/web.yaml}]"));
    assert!(listed("app/web.yaml", "app/prod/kustomization.yaml", "patchesStrategicMerge: [../web.yaml]"));
    assert!(!listed("base/web.yaml", "prod/kustomization.yaml", "patches: [{path: web.yaml}]"));
    assert!(!listed("web.yaml", "kustomization.yaml", "resources: [web.yaml]"));
}

#[test]
fn an_override_file_is_checked_over_the_charts_defaults() {
    let image =
        json!({ "type": "object", "required": ["repository", "tag"], "properties": { "tag": { "type": "string" } } });
    let schema = json!({ "type": "object", "required": ["image", "workers"], "properties": { "image": image, "workers": { "type": "integer" } } });
    let chart = |text: &str| Session::new(text).beside("values.schema.json", &schema.to_string());
    let with_defaults = |text: &str| chart(text).beside("values.yaml", "image: {repository: r, tag: a}\nworkers: 2\n");
    assert_eq!(with_defaults("image: {tag: b}\n").marks(), [""; 0]);
    assert_eq!(with_defaults("image: {tag: b}\n").input("/workers").placeholder, "2");
    assert_eq!(with_defaults("image: {tag: 1}\n").marks(), ["type /image/tag"]);
    assert_eq!(with_defaults("image: {tag: null}\n").marks(), ["required /image/tag"]);
    assert_eq!(chart("image: {tag: 1}\n").marks(), ["type /image/tag"]);
}

#[test]
fn encrypted_values_and_placeholders_are_not_judged() {
    let secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\ndata:\n  word: ENC[AES256_GCM,data:AA,type:str]\nsops:\n  mac: ENC[x]\n";
    assert_eq!(Session::new(secret).marks(), ["sops /sops"]);
    assert_eq!(
        Session::new(&secret.replace("name: a", "name: A")).marks(),
        ["object-name /metadata/name", "sops /sops"]
    );
    let claim = "apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata:\n  name: ${APP}\nspec:\n  accessModes: [ReadWriteOnce]\n  \
        resources:\n    requests:\n      storage: ${SIZE:=5Gi}\n";
    assert_eq!(
        Session::new(claim).marks(),
        ["placeholder /metadata/name", "placeholder /spec/resources/requests/storage"]
    );
    assert_eq!(Session::new(&claim.replace("${APP}", "$${APP}")).marks()[0], "object-name /metadata/name");
}
