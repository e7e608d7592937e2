//! Renders the Namespace, the storage and the Deployment, and notes which fields it has read.

use std::cell::RefCell;
use std::collections::HashSet;

use serde_json::json;

use super::traced::{Content, Traced, map};
use crate::kinds::At;
use crate::yaml::Path;

const PREFERRED: &str = "preferredDuringSchedulingIgnoredDuringExecution";

pub struct Renderer<'a> {
    pub root: At<'a>,
    read: RefCell<HashSet<Path>>,
}

/// The command's words. One that needs a shell, for a pipe or `&&`, gets one. None if a quote is open.
pub fn command(text: &str) -> Option<Vec<String>> {
    let words = shell_words::split(text).ok()?;
    let mut quote = None;
    let mut after_dollar = false;
    let needs_shell = text.chars().any(|mark| {
        quote = match (quote, mark) {
            (None, '"' | '\'') => Some(mark),
            (Some(open), _) if open == mark => None,
            (quote, _) => quote,
        };
        // `$(NAME)` is Kubernetes' own.
        let is_variable = std::mem::replace(&mut after_dollar, mark == '$' && quote != Some('\'')) && mark != '(';
        is_variable || (quote.is_none() && "|&;<>`\n".contains(mark))
    });
    Some(if needs_shell && !matches!(words.get(1).map(String::as_str), Some("-c" | "-ec")) {
        vec!["sh".into(), "-c".into(), text.into()]
    } else {
        words
    })
}

impl<'a> Renderer<'a> {
    pub fn new(root: &At<'a>) -> Self {
        Self { root: root.clone(), read: RefCell::default() }
    }

    pub fn objects(&self) -> Vec<Traced> {
        let root = &self.root;
        let namespace = self.read(&root.get("create_ns")).is_true().then(|| {
            map!["apiVersion" => "v1", "kind" => "Namespace", "metadata" => map!["name" => self.copy(&root.get("namespace"))]]
        });
        namespace.into_iter().chain(self.storage()).chain([self.deployment()]).chain(self.exposure()).collect()
    }

    /// Marks a field, and all inside it, as used.
    pub fn read(&self, at: &At<'a>) -> At<'a> {
        self.read.borrow_mut().insert(at.path());
        at.clone()
    }

    /// The outermost fields of which nothing was read.
    pub fn unused(&self) -> Vec<Path> {
        let read = self.read.borrow();
        let entered: HashSet<_> =
            read.iter().flat_map(|path| (0..path.len()).map(|depth| path.prefix(depth))).collect();
        let (mut unused, mut places) = (Vec::new(), vec![self.root.clone()]);
        while let Some(at) = places.pop() {
            let path = at.path();
            if entered.contains(&path) && !read.contains(&path) {
                places.extend(
                    at.members().map(|(_, member)| member).chain(at.items()).collect::<Vec<_>>().into_iter().rev(),
                );
            } else if !read.contains(&path) && at.node().is_some_and(|node| !node.is_collection() || node.count() > 0) {
                unused.push(path);
            }
        }
        unused
    }

    pub fn copy(&self, at: &At<'a>) -> Traced {
        let content = if self.read(at).is_set() { Content::Value(at.to_json()) } else { Content::Absent };
        Traced { is_verbatim: true, ..Traced::of(content).traced_to(at.path()) }
    }

    /// A value that is worked out from a field.
    pub fn derive(&self, at: &At<'a>, value: Option<impl Into<serde_json::Value>>) -> Traced {
        Traced::from(value.map(Traced::value)).traced_to(self.read(at).path())
    }

    pub fn each(&self, list: &At<'a>, item: impl Fn(&At<'a>) -> Traced) -> Traced {
        list.items().map(|at| item(&at).traced_to(at.path())).collect::<Traced>().traced_to(list.path())
    }

    /// A list of keys and values as a mapping.
    pub fn pairs(&self, list: &At<'a>) -> Traced {
        let pair = |item: At<'a>| {
            let key = self.read(&item.get("key"));
            key.is_set()
                .then(|| (key.shown().into(), Traced { key_origin: Some(key.path()), ..self.copy(&item.get("value")) }))
        };
        Traced::of(Content::Map(list.items().filter_map(pair).collect())).traced_to(list.path())
    }

    pub fn object(&self, api_version: &str, kind: &str, name: Traced) -> Traced {
        let namespace = (kind != "PersistentVolume").then(|| self.copy(&self.root.get("namespace")));
        let metadata = map!["name" => name, "namespace" => namespace, "labels" => self.pairs(&self.root.get("labels"))];
        map!["apiVersion" => api_version, "kind" => kind, "metadata" => metadata]
    }

    /// The newer field, else the legacy `prxy` if it names one of `options`.
    pub fn proxy(&self, key: &'static str, options: &[&str]) -> At<'a> {
        let (own, legacy) = (self.root.get(key), self.root.get("prxy"));
        if !own.is_set() && options.contains(&legacy.shown()) { legacy } else { own }
    }

    fn deployment(&self) -> Traced {
        let (root, spec) = (&self.root, self.root.get("spec"));
        let mesh = self.proxy("service_mesh", &["istio", "linkerd"]);
        let joins = |name: &str, value: &str| mesh.is(name).then(|| self.derive(&mesh, Some(value)));
        let labels = self.pairs(&root.get("tpl_labels"));
        let states_injection = root.each("tpl_labels").any(|label| label.get("key").is("sidecar.istio.io/inject"));
        let metadata = map![
            "labels" => labels.and(map!["sidecar.istio.io/inject" => joins("istio", "true").filter(|_| !states_injection)]),
            "annotations" => map!["linkerd.io/inject" => joins("linkerd", "enabled")],
        ];
        let volumes =
            spec.each("volumes").map(|volume| self.volume(&volume)).chain(self.mounted_secrets().map(|secret| {
                map!["name" => self.copy(&secret.get("name")), "secret" => self.secret(&secret, &At::default())]
                    .traced_to(secret.path())
            }));
        let pod = map![
            "hostUsers" => self.copy(&spec.get("hostUsers")),
            "containers" => self.each(&spec.get("containers"), |container| self.container(container)),
            "volumes" => volumes.collect::<Traced>(),
            "imagePullSecrets" => [map!["name" => self.copy(&spec.get("imagePullSecret"))]].into_iter().collect::<Traced>(),
            "nodeName" => self.copy(&spec.get("nodeName")),
            "nodeSelector" => self.pairs(&spec.get("nodeSelector")),
            "affinity" => map!["podAffinity" => self.affinity(&spec.get("affinity/affinity")), "podAntiAffinity" => self.affinity(&spec.get("affinity/antiAffinity"))],
        ];
        self.object("apps/v1", "Deployment", self.copy(&root.get("name"))).and(map!["spec" => map![
            "replicas" => self.copy(&spec.get("replicas")),
            "selector" => map!["matchLabels" => self.pairs(&root.get("sel_labels"))].traced_to(root.get("sel_labels").path()),
            "template" => map!["metadata" => metadata, "spec" => pod.traced_to(spec.path())],
        ]])
    }

    fn container(&self, container: &At<'a>) -> Traced {
        let copy = |at: &At<'a>, key| self.copy(&at.get(key));
        let amounts = |key| {
            let at = container.get(key);
            map!["cpu" => copy(&at, "cpu"), "memory" => copy(&at, "memory")].traced_to(at.path())
        };
        let cmd = container.get("cmd");
        map![
            "name" => copy(container, "name"),
            "image" => copy(container, "image"),
            "imagePullPolicy" => copy(container, "imagePull"),
            "command" => self.derive(&cmd, cmd.text().and_then(command).filter(|words| !words.is_empty())),
            "ports" => self.each(&container.get("ports"), |port| map!["name" => copy(port, "name"), "containerPort" => copy(port, "container"), "protocol" => copy(port, "typ")]),
            "env" => self.each(&container.get("env"), |variable| map!["name" => copy(variable, "key"), "value" => copy(variable, "value")]),
            "resources" => map!["requests" => amounts("resources_requests"), "limits" => amounts("resources_limits")],
            "volumeMounts" => self.each(&container.get("volumeMounts"), |mount| {
                map!["name" => copy(mount, "name"), "mountPath" => copy(mount, "mountPath"), "subPath" => copy(mount, "subPath"), "readOnly" => copy(mount, "readOnly")]
            }),
        ]
    }

    /// Those of `secrets` that become volumes.
    pub fn mounted_secrets(&self) -> impl Iterator<Item = At<'a>> {
        let spec = self.root.get("spec");
        let mounted: HashSet<_> = spec
            .each("containers")
            .flat_map(|container| container.each("volumeMounts"))
            .map(|mount| mount.get("name").shown())
            .collect();
        spec.each("secrets").filter(move |secret| {
            let name = secret.get("name").shown();
            mounted.contains(name) && !spec.each("volumes").any(|volume| volume.get("name").is(name))
        })
    }

    fn files(&self, list: &At<'a>) -> Traced {
        self.each(list, |file| map!["key" => self.copy(&file.get("key")), "path" => self.copy(&file.get("path"))])
    }

    /// The secret's own `items`, or if it lists none those of its volume.
    fn secret(&self, secret: &At<'a>, volume: &At<'a>) -> Traced {
        let items = if secret.get("items").is_zero() && volume.is_set() { volume } else { secret }.get("items");
        map!["secretName" => self.copy(&secret.get("name")), "items" => self.files(&items)]
    }

    fn volume(&self, volume: &At<'a>) -> Traced {
        let source = match self.read(&volume.get("typ")).text() {
            Some("volumeClaim") => {
                map!["persistentVolumeClaim" => map!["claimName" => self.copy(&volume.get("persistentVolumeClaim/name"))]]
            }
            Some("configMap") => {
                map!["configMap" => map!["name" => self.copy(&volume.get("configMap/name")), "items" => self.files(&volume.get("items"))]]
            }
            Some("secret") => map!["secret" => self.secret(&volume.get("secret"), volume)],
            _ => map!["emptyDir" => Traced::value(json!({}))],
        };
        map!["name" => self.copy(&volume.get("name"))].and(source).traced_to(volume.path())
    }

    fn affinity(&self, term: &At<'a>) -> Option<Traced> {
        let kind = self.read(&term.get("typ")).text()?;
        let conditions = self.each(&term.get("labelSelector"), |condition| {
            let values = condition.get("values");
            let copied = Traced { is_verbatim: true, ..self.each(&values, |value| self.copy(value)) };
            map!["key" => self.copy(&condition.get("key")), "operator" => self.copy(&condition.get("operator")), "values" => copied]
        });
        // No conditions mean every pod, which only an empty selector says.
        let selector =
            if conditions.is_written() { map!["matchExpressions" => conditions] } else { Traced::value(json!({})) };
        let keys = self.each(&term.get("matchLabelKeys"), |key| self.copy(key));
        let mut item = map!["labelSelector" => selector, "matchLabelKeys" => keys, "topologyKey" => self.copy(&term.get("topologyKey"))];
        if kind == PREFERRED {
            let weight = term.get("weight").if_set().map_or(Traced::value(100), |weight| self.copy(&weight));
            item = map!["weight" => weight, "podAffinityTerm" => item];
        }
        Some(map![kind => [item].into_iter().collect::<Traced>()].traced_to(term.path()))
    }

    fn storage(&self) -> Vec<Traced> {
        let mut rendered = HashSet::new();
        let claims = self
            .root
            .each("spec/volumes")
            .filter(|volume| volume.get("typ").is("volumeClaim"))
            .map(|volume| volume.get("persistentVolumeClaim"));
        claims
            .filter(|claim| claim.is_set() && rendered.insert(claim.get("name").shown()))
            .flat_map(|claim| self.claim(&claim))
            .collect()
    }

    /// A claim with a `hostPath` brings its own volume, named after the namespace since volumes have none.
    fn claim(&self, claim: &At<'a>) -> Vec<Traced> {
        let (name, class, path) = (claim.get("name"), claim.get("storageClassName"), claim.get("hostPath"));
        if claim.get("typ").is("volumeClaim") {
            self.read(&claim.get("typ"));
        }
        let mode = |key| self.derive(&claim.get(key), claim.get(key).text().filter(|mode| *mode != "unspecified"));
        let shared = || map!["storageClassName" => self.derive(&class, class.text().map(|class| class.replace('_', "-"))), "accessModes" => self.copy(&claim.get("modes"))];
        let size = || map!["storage" => self.copy(&claim.get("storage"))];
        let volume_name = path
            .is_set()
            .then(|| self.derive(&name, Some(format!("{}-{}", self.root.get("namespace").shown(), name.shown()))));
        let volume = volume_name.clone().map(|volume_name| {
            let spec = map!["capacity" => size(), "volumeMode" => mode("pvMode"), "persistentVolumeReclaimPolicy" => self.copy(&claim.get("reclaimPolicy")), "hostPath" => map!["path" => self.copy(&path)]];
            self.object("v1", "PersistentVolume", volume_name).and(map!["spec" => shared().and(spec).traced_to(claim.path())])
        });
        let spec = shared().and(map!["resources" => map!["requests" => size()], "volumeMode" => mode("pvcMode"), "volumeName" => volume_name]);
        volume
            .into_iter()
            .chain([self
                .object("v1", "PersistentVolumeClaim", self.copy(&name))
                .and(map!["spec" => spec.traced_to(claim.path())])])
            .collect()
    }
}
