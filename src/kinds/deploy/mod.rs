//! Deploy: one short file that renders to Kubernetes manifests.
//!
//! The API server's rules are run on what is rendered, and each finding is traced back to the field
//! that the value came from. `rules` adds only what the manifests cannot show.

mod exposure;
mod picture;
mod render;
mod rules;
mod traced;

pub use self::picture::picture;
use self::render::Renderer;
pub use self::rules::RULES;
use super::{At, Judge, Output, Target, kubernetes};
use crate::yaml::{Document, Path};

pub fn check(judge: &mut Judge, root: &At, old: Option<&At>) {
    rules::check(judge, root);
    let objects = |root: &At| {
        Renderer::new(root)
            .objects()
            .into_iter()
            .map(|object| (Document::of(&object.to_json()), object))
            .collect::<Vec<_>>()
    };
    let earlier = old.map(objects).unwrap_or_default();
    for (document, object) in objects(root) {
        let identity = |document: &Document| {
            [&["kind"][..], &["metadata", "name"], &["metadata", "namespace"]]
                .map(|keys| document.str_at(keys).map(String::from))
        };
        let before = earlier.iter().find(|(old, _)| identity(old) == identity(&document)).map(|(old, _)| At::root(old));
        let mut of_object = Judge::default();
        kubernetes::object(&mut of_object, &At::root(&document), before.as_ref());
        judge.findings.extend(of_object.findings.into_iter().map(|finding| object.trace(finding)));
    }
}

pub fn output(root: &At) -> Output {
    let renderer = Renderer::new(root);
    let texts: Vec<_> =
        renderer.objects().iter().map(|object| Document::of(&object.to_json()).text().to_owned()).collect();
    let stem = renderer.read(&root.get("name_in_files")).text().unwrap_or("deploy").replace(['/', '\\'], "-");
    let unused = renderer.unused().into_iter().map(|path| (path.clone(), why_unused(&path).into()));
    Output {
        target: Target::Kubernetes,
        file_name: format!("{stem}.k8s.yaml"),
        text: texts.join("---\n"),
        unused: unused.collect(),
    }
}

fn why_unused(path: &Path) -> &'static str {
    let keys: Vec<_> = path.iter().filter_map(|segment| segment.as_key()).collect();
    match keys[..] {
        ["bin_apply" | "tls_path" | "backups", ..] => "It is for the generator, and no manifest holds it.",
        ["service_mesh_ns" | "service_mesh_config" | "ingress_ns" | "prxy_ns", ..] => {
            "The mesh and the controller are set up elsewhere."
        }
        ["service_mesh"] => "Cilium needs nothing in the manifests.",
        ["prxy"] => "`service_mesh` and `ingress_controller` take its place.",
        ["ingress_controller"] => "It needs a service with a port, or for Istio gateway servers.",
        ["full_domain" | "ingress_config", ..] => "Only an Ingress uses it.",
        ["spec", "secrets", ..] => "No container mounts it, or a volume has its name.",
        ["spec", "containers", "ports", ..] => "Only a service's port has it.",
        [.., "weight"] => "Only a preference has a weight.",
        [.., "abbrev_mode"] => "`modes` says the same.",
        [.., "reclaimPolicy" | "pvMode"] => "Without a `hostPath`, the storage class makes the volume.",
        ["spec", "volumes", ..] => "The volume's `typ` does not use it, or an earlier volume has the same claim.",
        _ => "No manifest has a place for it here.",
    }
}
