use formwork::schema::Kind;

use super::Table;

const POD_TEMPLATE: &str = r#"
    annotation | /metadata/annotations | {"a b": c} | {Example.com/a: "any text"}
    ownership | /metadata/finalizers | ["a b"] | [example.com/a]
    pod-dns | /spec/nodeSets/0/podTemplate/spec | {dnsPolicy: None} | {dnsPolicy: None, dnsConfig: {nameservers: [1.1.1.1]}}
    toleration | /spec/nodeSets/0/podTemplate/spec/tolerations | [{operator: Exists, value: a}] | [{operator: Exists}]
    spread | /spec/nodeSets/0/podTemplate/spec/topologySpreadConstraints | [{maxSkew: 0, topologyKey: a, whenUnsatisfiable: DoNotSchedule}] | [{maxSkew: 1, topologyKey: a, whenUnsatisfiable: DoNotSchedule}]
    init-probe | /spec/nodeSets/0/podTemplate/spec/initContainers | [{name: a, livenessProbe: {grpc: {port: 1}}}] | [{name: a, restartPolicy: Always, livenessProbe: {grpc: {port: 1}}}]
"#;

pub fn tables() -> Vec<Table> {
    vec![Table { text: Kind::Elasticsearch.starters()[0].text.into(), beside: "", rows: POD_TEMPLATE }]
}
