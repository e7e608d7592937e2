//! What an object expects of the other open documents.
//!
//! Its counterpart may well exist without being open. So a namespace that is not given counts as any
//! namespace where that excuses a reference, and only as itself where that would blame one.

use super::metadata::{lacking_label, unmet};
use super::open::{Mark, Open, is_built_in, is_custom, name, pod_of};
use super::{At, Judge};
use crate::finding::{did_you_mean, rules};
use crate::kinds::Context;
use crate::kinds::judge::suggesting;
use crate::yaml::Document;

rules! {
    SELECTS_NOTHING = Warning("selects-nothing", "Select labels that a pod has, or open the workload that is meant.");
    MISSING_OBJECT = Warning("missing-object", "Correct the name, or open the object if it is defined elsewhere.");
    MISSING_KEY = Warning("missing-key", "Name a key that the ConfigMap or Secret has, or mark the reference `optional`.");
    MISSING_PORT = Warning("missing-port", "Name a port that the selected pods, or the Service, have.");
}

/// For an object of a built-in kind.
pub fn references(judge: &mut Judge, context: Context) {
    let (root, kind) = (At::root(context.document), context.document.str_at(&["kind"]).unwrap_or_default());
    let open = Open(context);
    match kind {
        "Service" => service(judge, &root.get("spec"), open),
        "Ingress" => ingress(judge, &root.get("spec"), open),
        "PodDisruptionBudget" => _ = selected(judge, &root.get("spec/selector"), open, unmet),
        "NetworkPolicy" => _ = selected(judge, &root.get("spec/podSelector"), open, unmet),
        "HorizontalPodAutoscaler" => {
            let target = root.get("spec/scaleTargetRef");
            if let Some(kind @ ("Deployment" | "StatefulSet")) = target.get("kind").text() {
                open.find(judge, kind, &target.get("name"));
            }
        }
        _ => pod_of(context.document).into_iter().for_each(|pod| data(judge, &pod.get("spec"), open)),
    }
}

impl<'a> Open<'a> {
    /// The objects that `at` may name; none unless one of them is surely in this namespace.
    fn find(self, judge: &mut Judge, kind: &str, at: &At) -> Vec<&'a Document> {
        let Some(wanted) = at.text().filter(|text| !is_filled_in_later(text)) else { return Vec::new() };
        let found = self.with(&[Mark::Kind(kind.into()), Mark::Name(wanted.into())]);
        if found.is_empty() {
            self.report_missing(judge, kind, at, wanted);
        }
        if found.iter().any(|document| self.holds(document)) { found } else { Vec::new() }
    }

    fn report_missing(self, judge: &mut Judge, kind: &str, at: &At, wanted: &str) {
        let others: Vec<_> = self
            .with(&[Mark::Kind(kind.into())])
            .into_iter()
            .filter(|document| self.holds(document))
            .filter_map(name)
            .collect();
        if others.is_empty() {
            return;
        }
        // A file with objects of this kind is likely meant to be whole, but Secrets are kept out of it.
        let is_expected =
            kind != "Secret" && self.0.file.iter().any(|document| is_built_in(document, kind) && self.holds(document));
        let letters = |text: &str| text.replace(|mark: char| mark.is_ascii_digit(), "");
        let is_slip = did_you_mean(wanted, others.iter().copied()).is_some_and(|near| letters(near) != letters(wanted));
        // The server makes the one, and OpenShift and service meshes make others of such names.
        let is_provided = wanted.ends_with(".crt") || wanted.ends_with("-root-cert");
        if (is_expected || is_slip) && !is_provided && !self.all().any(|document| makes(document, wanted)) {
            let finding = MISSING_OBJECT.on(at, format!("The {kind} `{wanted}` is not in the open files."));
            judge.add(suggesting(finding, wanted, others));
        }
    }
}

fn is_filled_in_later(text: &str) -> bool {
    text.contains(['$', '{'])
}

/// Whether an operator or Kustomize is likely to make an object of this name from the document.
fn makes(document: &Document, wanted: &str) -> bool {
    let places: [&[&str]; 3] = [&["metadata", "name"], &["spec", "secretName"], &["spec", "target", "name"]];
    let generated = ["configMapGenerator", "secretGenerator"].into_iter().filter_map(|key| document.root()?.get(key));
    (is_custom(document) && places.iter().any(|keys| document.str_at(keys) == Some(wanted)))
        || generated
            .flat_map(|list| list.items())
            .any(|item| item.get("name").and_then(|name| name.as_str()) == Some(wanted))
}

/// The open pods that the selector finds. `first_unmet` compares it with a pod's labels.
fn selected<'a>(
    judge: &mut Judge,
    selector: &At<'a>,
    open: Open<'a>,
    first_unmet: fn(&At<'a>, &At<'a>) -> Option<At<'a>>,
) -> Vec<At<'a>> {
    let wanted = selector.get("matchLabels").if_set().unwrap_or_else(|| selector.clone());
    let wanted: Vec<_> = wanted.members().filter_map(|(key, value)| Some((key, value.text()?))).collect();
    // Controllers add labels of their own to the pods that they make.
    let is_added = |key: &str| ["pod-name", "pod-index", "job-name", "-hash"].iter().any(|end| key.ends_with(end));
    if wanted.is_empty() || wanted.iter().any(|(key, value)| is_added(key) || is_filled_in_later(value)) {
        return Vec::new();
    }
    let marks: Vec<_> = wanted.iter().map(|(key, value)| Mark::PodLabel(key.to_string(), value.to_string())).collect();
    let pods = open.with(&marks).into_iter().filter_map(pod_of);
    let pods: Vec<_> = pods.filter(|pod| first_unmet(selector, &pod.get("metadata/labels")).is_none()).collect();
    if pods.is_empty() {
        // Only a workload in the same file or of the same name shows that the one meant is open.
        let namesakes = open.with(&[Mark::Name(name(open.0.document).unwrap_or_default().into())]).into_iter();
        let neighbours = open.0.file.iter().map(|document| &**document);
        let mut meant = namesakes.chain(neighbours).filter(|document| open.holds(document)).filter_map(pod_of);
        let has_key = |pod: At| wanted.iter().any(|(key, _)| pod.get("metadata/labels").key(key.to_string()).is_set());
        // Kustomize may add the labels that a pod lacks altogether.
        let is_adorned = |document: &Document| {
            ["commonLabels", "labels"].iter().any(|key| document.root().is_some_and(|root| root.get(key).is_some()))
        };
        let is_meant = meant.any(|pod| has_key(pod) || !open.all().any(is_adorned));
        judge.when(is_meant, &SELECTS_NOTHING, selector, "No pod in the open files has all of these labels.");
    }
    pods
}

fn service<'a>(judge: &mut Judge, spec: &At<'a>, open: Open<'a>) {
    if spec.get("type").is("ExternalName") {
        return;
    }
    let pods = selected(judge, &spec.get("selector"), open, lacking_label);
    let containers: Vec<_> = pods.iter().flat_map(|pod| pod.each("spec/containers")).collect();
    if containers.is_empty() {
        return;
    }
    let sidecars = pods.iter().flat_map(|pod| pod.each("spec/initContainers"));
    let declared: Vec<_> =
        containers.iter().cloned().chain(sidecars).flat_map(|container| container.each("ports")).collect();
    let names: Vec<_> = declared.iter().filter_map(|port| port.get("name").text()).collect();
    let target = |port: &At<'a>| {
        Some(port.get("targetPort")).filter(|target| !target.is_zero()).unwrap_or_else(|| port.get("port"))
    };
    let is_declared = |target: &At| declared.iter().any(|port| port.get("containerPort").int() == target.int());
    // A container may listen on a number that it does not declare, so one that fits excuses the rest.
    let is_astray = containers.iter().all(|container| !container.get("ports").is_zero())
        && spec.each("ports").map(|port| target(&port)).all(|target| target.int().is_some() && !is_declared(&target));
    // A headless Service's clients go to the pod itself, whatever the Service's ports say.
    let is_astray = is_astray && !spec.get("clusterIP").is("None");
    for target in spec.each("ports").map(|port| target(&port)) {
        match target.text() {
            Some(name) if !names.contains(&name) && !is_filled_in_later(name) => {
                let finding = MISSING_PORT.on(&target, format!("No selected pod has a port named `{name}`."));
                judge.add(suggesting(finding, name, names.iter().copied()));
            }
            _ => judge.when(
                is_astray,
                &MISSING_PORT,
                &target,
                format_args!("No selected pod declares port {}.", target.shown()),
            ),
        }
    }
}

fn ingress(judge: &mut Judge, spec: &At, open: Open) {
    let routes = spec.each("rules").flat_map(|rule| rule.each("http/paths")).map(|route| route.get("backend"));
    for backend in routes.chain([spec.get("defaultBackend")]).map(|backend| backend.get("service")) {
        // AWS's controller takes the backend from an annotation when the port has this name.
        if backend.get("port/name").is("use-annotation") {
            continue;
        }
        let services = open.find(judge, "Service", &backend.get("name"));
        let ports: Vec<_> = services.into_iter().flat_map(|service| At::root(service).each("spec/ports")).collect();
        for (wanted, key) in [(backend.get("port/name"), "name"), (backend.get("port/number"), "port")] {
            let offered: Vec<_> = ports.iter().map(|port| port.get(key).shown()).collect();
            let is_known = !offered.iter().chain([&wanted.shown()]).any(|text| is_filled_in_later(text));
            judge.when(
                is_known && !wanted.is_zero() && !ports.is_empty() && !offered.contains(&wanted.shown()),
                &MISSING_PORT,
                &wanted,
                format_args!("The Service `{}` has no port `{}`.", backend.get("name").shown(), wanted.shown()),
            );
        }
    }
}

/// A pod's use of ConfigMaps and Secrets.
fn data(judge: &mut Judge, pod: &At, open: Open) {
    let mut uses = |kind: &str, reference: At, name_key: &'static str| {
        if reference.is_set() && !reference.get("optional").is_true() {
            let objects = open.find(judge, kind, &reference.get(name_key));
            let keys = reference.each("items").map(|item| item.get("key")).chain([reference.get("key")]);
            keys.for_each(|key| has_key(judge, kind, &objects, &key));
        }
    };
    for container in pod.each("initContainers").chain(pod.each("containers")) {
        for source in container.each("env").filter_map(|variable| variable.get("valueFrom").if_set()) {
            uses("ConfigMap", source.get("configMapKeyRef"), "name");
            uses("Secret", source.get("secretKeyRef"), "name");
        }
        for source in container.each("envFrom") {
            uses("ConfigMap", source.get("configMapRef"), "name");
            uses("Secret", source.get("secretRef"), "name");
        }
    }
    for volume in pod.each("volumes") {
        uses("ConfigMap", volume.get("configMap"), "name");
        uses("Secret", volume.get("secret"), "secretName");
        for source in volume.each("projected/sources") {
            uses("ConfigMap", source.get("configMap"), "name");
            uses("Secret", source.get("secret"), "name");
        }
    }
}

fn has_key(judge: &mut Judge, kind: &str, objects: &[&Document], key: &At) {
    let Some(wanted) = key.text().filter(|text| !is_filled_in_later(text)) else { return };
    let maps =
        objects.iter().flat_map(|object| ["data", "stringData", "binaryData"].map(|key| At::root(object).get(key)));
    let keys: Vec<_> = maps.flat_map(|map| map.members()).map(|(key, _)| key).collect();
    // One that is empty, or a service account's token, is filled by a controller.
    let is_filled =
        objects.iter().any(|object| object.str_at(&["type"]) == Some("kubernetes.io/service-account-token"));
    if !keys.is_empty() && !is_filled && !keys.iter().any(|key| key == wanted) {
        let object = objects.first().and_then(|object| name(object)).unwrap_or_default();
        let finding = MISSING_KEY.on(key, format!("The {kind} `{object}` has no key `{wanted}`."));
        judge.add(suggesting(finding, wanted, keys.iter().map(|key| &**key)));
    }
}
