//! Effective values, pictures and outputs.

use formwork::finding::Severity;
use formwork::form::Command;
use formwork::kinds::{Figure, Overview, Tile, Tone, import_terraform};
use formwork::schema::Kind;
use formwork::yaml::Source;
use serde_json::{Value, json};

use crate::cli::Folder;
use crate::session::Session;
use crate::support::{files, read, shared};

const EVERY_FIELD: &str = include_str!("../fixtures/deploy-with-every-field.yaml");
/// Saturday 2 January 2027, 12:00.
const NOW: i64 = 20_820 * 24 * 60 + 12 * 60;

fn starter(kind: Kind, index: usize) -> Session {
    Session::new(kind.starters()[index].text)
}

pub fn overview(session: &Session) -> Overview {
    session.workspace.overview(session.id, |_| Some(NOW))
}

/// Each tile of one picture as `label: line, line`.
fn tiles(session: &Session, picture: usize) -> Vec<String> {
    let text = |tile: &Tile| {
        format!("{}: {}{}", tile.label, tile.lines.join(", "), if tile.tone == Tone::Wrong { " !" } else { "" })
    };
    match &overview(session).pictures[picture].figure {
        Figure::Grid(tiles) | Figure::Bars(_, tiles) => tiles.iter().map(text).collect(),
        Figure::Flow(columns) => columns
            .iter()
            .flat_map(|(_, tiles)| tiles)
            .map(|tile| format!("{} {:?}", text(tile), tile.leads_to))
            .collect(),
        Figure::Text(text) => vec![text.clone()],
    }
}

fn documents(text: &str) -> Vec<Value> {
    Source::new(text).documents().map(|document| document.to_json()).collect()
}

#[test]
fn a_cluster_shows_what_it_inherits_and_a_pool_is_overridden_whole() {
    let mut session = starter(Kind::Environment, 1);
    let (version, pool) = ("/spec/clusters/0/infra/version", "/spec/clusters/0/infra/pools/default");
    assert_eq!(
        (session.input(version).placeholder, session.field(version).origin.unwrap().label),
        ("1.33.4".into(), "from defaults".into())
    );
    assert_eq!(session.input("/spec/clusters/1/infra/subnetNum").aside.unwrap(), "10.20.32.0/20");
    session.perform("/spec/clusters/0/infra/pools", |path| Command::Fold(path, true));
    assert!(session.field(pool).origin.unwrap().can_override && session.field(&format!("{pool}/scale")).is_read_only);
    session.perform(pool, Command::Override);
    let own = documents(session.text())[0].pointer(pool).cloned();
    assert_eq!(own, Some(json!({"vmSize": "Standard_D4s_v5", "scale": 3, "mode": "System"})));
    session.type_in(&format!("{pool}/vmSize"), "");
    assert_eq!(session.input(&format!("{pool}/vmSize")).placeholder, "", "a pool of its own inherits nothing");
}

#[test]
fn zero_values_inherit_and_findings_point_to_where_a_value_is_written() {
    let own = "        subnetNum: 1\n      addons: {jobs: [], source: {ref: ''}}\n";
    let mut session = Session::new(&Kind::Environment.starters()[1].text.replace("        subnetNum: 1\n", own));
    assert_eq!(
        (session.marks().len(), session.input("/spec/clusters/0/addons/source/ref").aside.unwrap()),
        (0, "inherits v7.0.1".into())
    );
    session.type_in("/spec/defaults/infra/az/logAnalyticsWorkspace/subscriptionName", "gone");
    assert_eq!(session.marks(), ["subscription /spec/defaults/infra/az/logAnalyticsWorkspace/subscriptionName"]);
}

#[test]
fn an_environment_is_pictured_as_subnets_and_windows() {
    let mut session = starter(Kind::Environment, 1);
    let used = [
        "1 · platform: 10.20.16.0/20, 124 of 4,091",
        "2 · shop: 10.20.32.0/20, 527 of 4,091",
        "3 · batch: 10.20.48.0/20, 775 of 4,091",
    ];
    assert_eq!(tiles(&session, 0), [&["0 · reserved: 10.20.0.0/20"][..], &used, &["4–15: 12 free"]].concat());
    assert_eq!(tiles(&session, 1), ["Mon 4 Jan: 19:50–23:59", "Tue 5 Jan: 19:50–23:59", "Wed 6 Jan: 19:50–23:59"]);
    for (schedule, first) in [
        ("0 2 * * *", "Sun 3 Jan: 01:50–02:00"),
        ("* 11-13 * * *", "Open now: until 13:59"),
        ("*/5 * * * *", "Open now: for over a week"),
        ("0 0 13 * FRI", "Thu 7 Jan: 23:50–Fri 00:00"),
    ] {
        session.type_in("/spec/infra/schedule", schedule);
        assert_eq!(tiles(&session, 1)[0], first);
    }
    session.type_in("/spec/clusters/1/infra/subnetNum", "1");
    assert_eq!(tiles(&session, 0)[1], "1 · 2 clusters: 10.20.16.0/20, 651 of 4,091 !");
}

#[test]
fn substituted_values_are_supplied_and_resolve_when_their_source_is_open() {
    let mut session = starter(Kind::Network, 2);
    assert_eq!(session.field("/data/kubernetes/pod_cidr").origin.unwrap().label, "from common-addresses");
    let source = "schema: pegleg/CommonAddresses/v1\nmetadata: {name: common-addresses}\ndata:\n  dns: {service_ip: 10.9.0.10}\n  \
                  kubernetes: {pod_cidr: 10.97.0.0/16, service_cidr: 10.96.0.0/24, api_service_ip: 10.96.0.1}\n";
    let mut session = session.beside("common.yaml", source);
    assert_eq!(session.input("/data/kubernetes/pod_cidr").placeholder, "10.97.0.0/16");
    assert_eq!(session.marks(), ["service-ip /data/dns/service_ip"]);
    let expected = [
        "Services 10.96.0.0/24: 10.96.0.0–10.96.0.255, room for 254 services [0, 1]",
        "Pods 10.97.0.0/16: 10.97.0.0–10.97.255.255, room for 256 nodes, at a /24 each []",
        "API: 10.96.0.1 []",
        "DNS: 10.9.0.10, outside the range ! []",
    ];
    assert_eq!(tiles(&session, 0), expected);
}

#[test]
fn abstract_and_layered_documents_need_not_be_complete() {
    let head = |layering: &str| {
        format!(
            "{}  name: n1\n  storagePolicy: cleartext\n  labels: {{a: b}}\n  layeringDefinition: {layering}\n",
            Kind::Network.empty()
        )
    };
    assert!(Session::new(&(head("{layer: global, abstract: true}") + "data: {}\n")).marks().is_empty());
    let child = head("{layer: site, parentSelector: {a: b}, actions: [{method: merge, path: .}]}")
        + "data:\n  dns: {service_ip: 10.1.0.10}\n";
    assert!(Session::new(&child).marks().is_empty());
    let parent = Kind::Network.starters()[0]
        .text
        .replace("layer: site", "layer: global")
        .replace("  storagePolicy", "  labels: {a: b}\n  storagePolicy");
    let mut session = Session::new(&child).beside("parent.yaml", &parent);
    assert_eq!(
        (session.marks(), session.input("/data/dns/cluster_domain").placeholder),
        (vec!["service-ip /data/dns/service_ip".into()], "cluster.local".into())
    );
}

#[test]
fn no_proxy_is_what_promenade_joins() {
    let own =
        "127.0.0.1,localhost,kubernetes,kubernetes.default,kubernetes.default.svc,kubernetes.default.svc.cluster.local";
    assert_eq!(tiles(&starter(Kind::Network, 1), 1), [format!(".example.com,10.112.0.1,{own}")]);
    assert_eq!(tiles(&starter(Kind::Network, 0), 1), [""]);
}

#[test]
fn elasticsearch_is_pictured_with_totals_and_the_operators_defaults() {
    let session = starter(Kind::Elasticsearch, 2);
    let picture = &overview(&session).pictures[0];
    assert_eq!(
        (picture.title.as_str(), picture.detail.as_str()),
        ("8 nodes", "with 76 GiB of memory and 5.49 TiB of storage")
    );
    assert_eq!(tiles(&starter(Kind::Elasticsearch, 0), 0), ["all: all roles, 1 node, 2 GiB, 1 GiB"]);
}

#[test]
fn a_deploy_is_pictured_from_ingress_to_volume() {
    let expected =
        ["shop.example.com: HTTPS, nginx [0]", "http: 80 to 8080 [0]", "web: web:2.4.1 [0]", "settings: configMap []"];
    assert_eq!(tiles(&starter(Kind::Deploy, 0), 0), expected);
}

#[test]
fn a_deploy_renders_all_that_it_can_and_lists_the_rest() {
    let output = overview(&Session::new(EVERY_FIELD)).output.unwrap();
    let objects = documents(&output.text);
    let kinds: Vec<_> = objects.iter().map(|object| object["kind"].as_str().unwrap()).collect();
    assert_eq!(
        kinds,
        [
            "Namespace",
            "PersistentVolume",
            "PersistentVolumeClaim",
            "Deployment",
            "Service",
            "Ingress",
            "Gateway",
            "VirtualService"
        ]
    );
    let pod = &objects[3]["spec"]["template"]["spec"];
    assert_eq!(
        (&pod["containers"][0]["command"], &pod["containers"][0]["env"]),
        (&json!(["serve", "--name", "a b"]), &json!([{"name": "MODE", "value": "on"}]))
    );
    assert_eq!(
        pod["volumes"][4],
        json!({"name": "login", "secret": {"secretName": "login", "items": [{"key": "password", "path": "password"}]}})
    );
    assert_eq!(objects[4]["spec"]["ports"][1], json!({"name": "admin", "protocol": "TCP", "port": 9090}));
    assert_eq!(
        (&objects[2]["spec"]["volumeName"], &objects[7]["spec"]["tls"][0]["route"][1]["weight"]),
        (&objects[1]["metadata"]["name"], &json!(50))
    );
    let unused: Vec<_> = output.unused.iter().map(|(path, _)| path.pointer()).collect();
    let expected = "/spec/containers/0/ports/1/target /spec/containers/0/ports/1/nodePort /spec/volumes/0/persistentVolumeClaim/abbrev_mode /service/externalName \
                    /ingress_ns /service_mesh_ns /service_mesh_config /prxy_ns /tls_path /backups /bin_apply";
    assert_eq!(unused.join(" "), expected);
}

#[test]
fn names_that_stand_for_others_are_translated() {
    let text = EVERY_FIELD
        .replace("typ: NodePort", "typ: Headless")
        .replace("manual", "nfs_client")
        .replace("SIMPLE", "MULTI")
        .replace("serve --name \"a b\"", "a && b");
    let objects = documents(&overview(&Session::new(&text)).output.unwrap().text);
    assert_eq!(objects[2]["spec"]["storageClassName"], "nfs-client");
    assert_eq!(objects[3]["spec"]["template"]["spec"]["containers"][0]["command"], json!(["sh", "-c", "a && b"]));
    assert_eq!(
        [
            &objects[4]["spec"]["type"],
            &objects[4]["spec"]["clusterIP"],
            &objects[6]["spec"]["servers"][0]["tls"]["mode"]
        ],
        ["ClusterIP", "None", "MUTUAL"]
    );
}

#[test]
fn a_finding_about_a_manifest_points_at_the_deploy_field() {
    let session = Session::new(
        &EVERY_FIELD
            .replace("key: team", "key: te am")
            .replace("name: data, readOnly", "name: dta, readOnly")
            .replace("storage: 1Gi", ""),
    );
    let expected = [
        "label /labels/0/key",
        "mounted-volume /spec/containers/0/volumeMounts/0/name",
        "storage /spec/volumes/0/persistentVolumeClaim/storage",
    ];
    assert_eq!(session.marks(), expected);
}

#[test]
fn a_container_renders_to_terraform_and_text_stays_text() {
    let text = "name: web\nimage: i\nargs: ['${HOME}', '%{ if x }', '$${a}', \"a\\\"\\n\"]\nresizePolicy: []\nports:\n- {containerPort: 1, protocol: SCTP}\n- {containerPort: 80, hostIP: '::'}\n\
                resources:\n  limits: {cpu: 0.5, nvidia.com/gpu: 1}\n";
    let output = overview(&Session::new(text)).output.unwrap();
    let expected = r#"container {
  name  = "web"
  image = "i"
  args  = ["$${HOME}", "%%{ if x }", "\u0024$${a}", "a\"\n"]

  port {
    container_port = 80
    host_ip        = "::"
  }

  resources {
    limits = {
      cpu              = "0.5"
      "nvidia.com/gpu" = "1"
    }
  }
}
"#;
    assert_eq!(output.text, expected);
    assert_eq!(output.unused.iter().map(|(path, _)| path.pointer()).collect::<Vec<_>>(), ["/resizePolicy", "/ports/0"]);
    assert_eq!(documents(&import_terraform(&output.text).unwrap().yaml)[0]["args"], documents(text)[0]["args"]);
}

#[test]
fn the_starters_survive_the_trip_through_terraform() {
    for start in Kind::Container.starters() {
        let block = overview(&Session::new(start.text)).output.unwrap().text;
        assert_eq!(documents(&import_terraform(&block).unwrap().yaml), documents(start.text));
    }
}

#[test]
fn terraform_of_any_age_imports_and_what_cannot_is_listed() {
    let file = "\u{feff}resource \"other_thing\" \"a\" {\r\n  container {}\r\n}\r\n".to_owned()
        + r#"resource "kubernetes_pod" "a" {
  init_container {
    name  = "web"
    image = "web:${var.tag}"
    tty   = "true"
    args  = ["a", var.b, <<-EOT
      one
      two
    EOT
    ]
    resources {
      limits { cpu = 1 }
    }
    env = [{ name = "A", value = 1 }]
    liveness_probe {
      tcp_socket { port = "80" }
      tcp_socket { port = "81" }
    }
    dynamic "port" {
      for_each = var.ports
    }
  }
}
"#;
    let imported = import_terraform(&file).unwrap();
    let expected = json!({"name": "web", "tty": true, "args": ["a", "one\ntwo\n"], "resources": {"limits": {"cpu": "1"}},
        "env": [{"name": "A", "value": "1"}], "livenessProbe": {"tcpSocket": {"port": 80}}});
    assert_eq!((documents(&imported.yaml), imported.lines), (vec![expected], vec![5]));
    let listed = [
        "line 7, image = \"web:${var.tag}\" (an expression)",
        "line 9, args = var.b (an expression)",
        "line 20, tcp_socket { port = \"81\" } (only the first is used)",
        "line 22, dynamic \"port\" (a dynamic block)",
    ];
    assert_eq!(imported.left_out, listed);
    assert!(listed.iter().all(|item| imported.yaml.contains(item)));
    for (bad, cause) in
        [("a = ", "line 1"), ("a = 1", "no container block"), (&format!("a = {}", "[".repeat(9999)), "levels deep")]
    {
        assert!(import_terraform(bad).unwrap_err().contains(cause));
    }
}

#[test]
fn render_prints_the_output_and_fails_on_errors() {
    let folder = Folder::with(&[
        ("d.yaml", EVERY_FIELD.as_bytes()),
        ("c.tf", b"container {\n  name = \"a\"\n  image = \"b\"\n}\n"),
    ]);
    let (code, text, notes) = folder.run(&["render", "--to", "kubernetes", "d.yaml"], "");
    assert!(
        code == 0 && text == overview(&Session::new(EVERY_FIELD)).output.unwrap().text && notes.contains("/backups")
    );
    assert_eq!(
        folder.run(&["render", "--to", "terraform", "c.tf"], "").1,
        "container {\n  name  = \"a\"\n  image = \"b\"\n}\n"
    );
    assert_eq!(folder.run(&["render", "--to", "terraform", "-"], "name: A\nimage: b\n").0, 1);
    assert_eq!(folder.run(&["render", "--to", "terraform", "d.yaml"], "").0, 2);
}

#[test]
#[ignore = "needs ../shared"]
fn real_terraform_files_import_and_match_their_twins() {
    let mut twins = 0;
    for file in files(shared("corpus/kinds/terraform"), &[".tf"]) {
        let found = documents(
            &import_terraform(&read(&file)).unwrap_or_else(|reason| panic!("{}: {reason}", file.display())).yaml,
        );
        let twin = file.with_file_name("yaml-twins").join(file.with_extension("yaml").file_name().unwrap());
        if twin.exists() {
            let twin = read(twin)
                .replace("- port: 80\n              containerPort", "- containerPort")
                .replace("resources: {}", "");
            assert_eq!(json!(found), documents(&twin)[0]["spec"]["template"]["spec"]["containers"]);
            twins += 1;
        }
    }
    assert_eq!(twins, 3);
}

#[test]
#[ignore = "needs ../shared"]
fn real_files_get_only_true_errors() {
    // It is from before these ports existed, and today's Promenade refuses it for lack of them.
    let outdated = ["kubernetes/apiserver_port", "kubernetes/haproxy_port", "etcd/container_port", "etcd/haproxy_port"];
    let mut expected =
        outdated.map(|field| format!("promenade-basic-2017-old-schema.yaml required /data/{field}")).to_vec();
    // It is the sample in Promenade's manual, which omits a key that today's Deckhand requires.
    expected.push("promenade-complete.yaml required /metadata/storagePolicy".into());
    let context = files(shared("corpus/kinds/network/context"), &[".yaml"]);
    for beside in [&[][..], &context] {
        let mut errors = Vec::new();
        for file in ["network", "elasticsearch"]
            .into_iter()
            .flat_map(|kind| files(shared("corpus/kinds").join(kind), &[".yaml"]))
        {
            let session = beside
                .iter()
                .fold(Session::new(&read(&file)), |session, other| session.beside("context.yaml", &read(other)));
            let found = session.findings().into_iter().filter(|finding| finding.severity == Severity::Error);
            errors.extend(found.map(|finding| {
                format!("{} {} {}", file.file_name().unwrap().display(), finding.rule, finding.path.pointer())
            }));
        }
        assert_eq!(errors, expected);
    }
}
