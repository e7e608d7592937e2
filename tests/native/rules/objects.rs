//! Whole objects of the built-in kinds. Each starts from a document in `objects/`, which the API server accepts.

use super::Table;
use crate::support::{files, project, read};

/// Rows under the kind of the first document that they are for.
const ROWS: &[(&str, &str)] = &[
    (
        "Deployment",
        r#"
        workload-number | /spec/replicas | -1 | 0
        workload-number | /spec/minReadySeconds | 300 | 299
        strategy | /spec/strategy/type | Recreate | RollingUpdate
        strategy | /spec/strategy/rollingUpdate/maxUnavailable | 0% | 1%
        strategy | /spec/strategy/rollingUpdate/maxUnavailable | 101% | 101
        strategy | /spec/strategy/rollingUpdate/maxSurge | "2" | 200%
        lasting-pod | /spec/template/spec/restartPolicy | Never | Always
        lasting-pod | /spec/template/spec/activeDeadlineSeconds | 60 | -
        object-name | /metadata | {name: ""} | {generateName: web-}
    "#,
    ),
    (
        "StatefulSet",
        r#"
        object-name | /metadata/name | db.main | db-main
        strategy | /spec/updateStrategy/type | OnDelete | RollingUpdate
        mounted-volume | /spec/volumeClaimTemplates/0/metadata/name | date | data
        storage | /spec/volumeClaimTemplates/0/spec/accessModes | [] | [ReadWriteMany]
    "#,
    ),
    (
        "DaemonSet",
        r#"
        strategy | /spec/updateStrategy/rollingUpdate | {maxSurge: 1} | {maxUnavailable: 2}
        strategy | /spec/updateStrategy/rollingUpdate/maxSurge | 0 | 10%
    "#,
    ),
    ("ReplicaSet", "workload-selector | /spec/template/metadata/labels | {app: db} | {app: web, tier: a}"),
    ("ReplicationController", "workload-selector | /spec/selector | {app: db} | -"),
    (
        "Job",
        r#"
        job-restart | /spec/template/spec/restartPolicy | - | Never
        job-restart | /spec/template/spec/restartPolicy | OnFailure | Never
        job-selector | /spec/selector | {matchLabels: {app: import}} | {}
        job-indexes | /spec/completionMode | NonIndexed | Indexed
        job-indexes | /spec/successPolicy/rules/0/succeededIndexes | 0,2-8 | 0,2-7
        job-indexes | /spec/maxFailedIndexes | 9 | 8
        job-policy | /spec/podFailurePolicy/rules/0/onExitCodes/values | [2, 1] | [1, 2]
        job-policy | /spec/podFailurePolicy/rules/0/onExitCodes/containerName | imprt | -
        object-name | /metadata/name | a.b | a-b
    "#,
    ),
    (
        "CronJob",
        r#"
        cron-schedule | /spec/schedule | "0 0 * * 7" | "0 0 * * 0"
        cron-schedule | /spec/schedule | "TZ=UTC 0 0 * * *" | "@daily"
        cron-schedule | /spec/schedule | "@every 1d" | "@every 1h30m"
        job-indexes | /spec/jobTemplate/spec/completionMode | Indexed | NonIndexed
        time-zone | /spec/timeZone | Europe/Amsterdm | Etc/GMT+1
        job-selector | /spec/jobTemplate/spec/manualSelector | true | false
    "#,
    ),
    ("PodTemplate", r#"image | /template/spec/containers/0/image | - | " web""#),
    (
        "Pod",
        r#"
        image | /spec/containers/0/image | " web" | web
        pod | /spec/nodeName | node-1 | ""
        pod-annotation | /metadata/annotations | {controller.kubernetes.io/pod-deletion-cost: high} | {controller.kubernetes.io/pod-deletion-cost: "-5"}
        pod-annotation | /metadata/annotations | {container.apparmor.security.beta.kubernetes.io/db: unconfined} | {container.apparmor.security.beta.kubernetes.io/web: unconfined}
        ownership | /metadata/finalizers | [keep] | [orphan]
        windows | /spec/os/name | windows | linux
        dropped-restart | /spec/containers/0/restartPolicy | Never | -
        dropped-field | /spec/hostnameOverride | web | -
        needs-gate | /spec/securityContext/seLinuxChangePolicy | MountOption | Recursive
        pod | /spec/hostNetwork | true | false
        pod | /spec/hostUsers | false | true
        windows | /spec/securityContext/windowsOptions | {runAsUserName: ""} | -
        resource-amount | /spec/resources | {limits: {cpu: 500m}} | {limits: {cpu: 1}}
        mount | /spec/volumes/1 | {name: disk, emptyDir: {}} | {name: disk, persistentVolumeClaim: {claimName: a}}
        volume | /spec/volumes/0 | {name: settings, fc: {targetWWNs: [a]}} | {name: settings, fc: {wwids: [a]}}
    "#,
    ),
    (
        "HorizontalPodAutoscaler",
        r#"
        autoscaler | /spec/maxReplicas | 1 | 2
        autoscaler | /spec/scaleTargetRef/apiVersion | - | example.com/v1
        metric | /spec/metrics/0/type | Pods | Resource
        metric | /spec/metrics/4/external/target/value | 0 | 1m
        scaling-behavior | /spec/behavior/scaleDown/policies/0/periodSeconds | 1801 | 1800
    "#,
    ),
    ("Ingress", r#"ingress-backend | /spec/defaultBackend/resource/name | a/b | "A b""#),
    (
        "IngressClass",
        r#"
        ingress-class | /spec/controller | edge | example.com/Edge
        ingress-class | /spec/parameters/scope | Cluster | Namespace
    "#,
    ),
    (
        "NetworkPolicy",
        r#"
        policy-peer | /spec/egress/0/to/0/ipBlock/except | [10.0.0.0/8] | [10.0.0.0/9]
        policy-peer | /spec/ingress/0/from | [{}] | [{podSelector: {}}]
        policy-port | /spec/egress/0/ports/0/endPort | 7999 | 8000
        policy-port | /spec/egress/0/ports/0/port | http | 80
    "#,
    ),
    (
        "Endpoints",
        r#"
        endpoint | /subsets/0/addresses/0/ip | 127.0.0.1 | 192.0.2.1
        endpoint-port | /subsets/0/ports/0/name | - | a
    "#,
    ),
    (
        "EndpointSlice",
        r#"
        endpoint | /endpoints/0/addresses | ["2001:db8::1"] | [192.0.2.1]
        endpoint-port | /ports/0/name | metrics | -
    "#,
    ),
    (
        "ConfigMap",
        r#"
        data-key | /data | {a/b: c} | {.A_b: c}
        data-key | /data | {logo.png: a} | {logo.svg: a}
    "#,
    ),
    (
        "Secret",
        r#"
        secret-type | /stringData | - | {tls.key: ""}
        secret-type | /type | kubernetes.io/basic-auth | example.com/basic-auth
    "#,
    ),
    (
        "StorageClass",
        r#"
        storage-class | /provisioner | a b | Example.com/Disk
        storage-class | /allowedTopologies/0/matchLabelExpressions/0/values | [a, a] | [a]
    "#,
    ),
    ("PersistentVolumeClaim", "storage | /spec/dataSource/name | tuesday | monday"),
    ("CSIDriver", "csi-driver | /spec/tokenRequests/0/expirationSeconds | 599 | 600"),
    (
        "Role",
        r#"
        object-name | /metadata/name | shop/reader | "Shop: reader"
        ownership | /metadata/finalizers | [keep] | [example.com/keep]
        role-rule | /rules/0/apiGroups | [] | [apps]
        role-rule | /rules | [{nonResourceURLs: [/a], verbs: [get]}] | []
    "#,
    ),
    (
        "ClusterRole",
        r#"
        role-rule | /rules/0/resources | [pods] | []
        object-name | /metadata | {name: ..} | {name: a, namespace: Dropped}
    "#,
    ),
    (
        "RoleBinding",
        r#"
        role-reference | /roleRef/apiGroup | rbac.authorization.k8s.io/v1 | -
        subject | /subjects/0/apiGroup | rbac.authorization.k8s.io | ""
    "#,
    ),
    (
        "ClusterRoleBinding",
        r#"
        role-reference | /roleRef/kind | Role | ClusterRole
        subject | /subjects/0/namespace | - | Any
    "#,
    ),
    (
        "MutatingWebhookConfiguration",
        r#"
        webhook | /webhooks/0/name | example.com | a.example.com
        webhook | /webhooks/0/admissionReviewVersions | [v2] | [v1beta1]
        webhook-client | /webhooks/0/clientConfig/service/path | inject | /inject/
        admission-match | /webhooks/0/rules/0/resources | ["*", pods] | ["*", pods/log]
    "#,
    ),
    (
        "ValidatingWebhookConfiguration",
        r#"
        webhook-client | /webhooks/0/clientConfig/url | http://example.com | https://example.com:8443
        admission-match | /webhooks/0/rules/0/operations | ["*", CREATE] | [UPDATE, CREATE]
    "#,
    ),
    (
        "ValidatingAdmissionPolicy",
        r#"
        expression | /spec/validations/0/expression | variables.least > 1 | variables.most > 1
        admission-policy | /spec/variables/0/name | at-most | at_most
        admission-policy | /spec/validations/0/message | "a\nb" | "a\n"
    "#,
    ),
    (
        "ValidatingAdmissionPolicyBinding",
        r#"
        policy-binding | /spec/validationActions | [Deny, Warn] | [Warn, Audit]
        policy-binding | /spec/paramRef/selector | {} | -
    "#,
    ),
    ("Namespace", "ownership | /spec/finalizers | [keep] | [kubernetes]"),
    ("PriorityClass", "priority-class | /value | 1000000001 | 1000000000"),
    ("RuntimeClass", "runtime-class | /handler | run.sc | run-sc"),
    ("Lease", "lease | /spec/leaseDurationSeconds | 0 | 1"),
    (
        "ResourceQuota",
        r#"
        quota | /spec/hard | {request.cpu: 1} | {requests.example.com/gpu: 1}
        quota | /spec/hard/pods | 500m | 1k
        quota-scope | /spec/scopes | [BestEffort] | [NotBestEffort]
    "#,
    ),
    (
        "LimitRange",
        r#"
        limit-range | /spec/limits/0/default/cpu | 5 | 4
        limit-range | /spec/limits/1/default | {memory: 1Gi} | {}
    "#,
    ),
    (
        "APIService",
        r#"
        api-service | /spec/version | v2 | v1
        api-service | /spec/caBundle | YQ== | ""
    "#,
    ),
    (
        "ResourceClaimTemplate",
        r#"
        device-request | /spec/spec/devices/requests/0/exactly/allocationMode | All | -
        device-config | /spec/spec/devices/constraints/0/requests | [any/small] | [any]
    "#,
    ),
    ("DeviceClass", r#"device-config | /spec/config/0/opaque/driver | a b | GPU.example.com"#),
    (
        "CustomResourceDefinition",
        r#"
        crd-names | /spec/names/plural | ovens | kilns
        crd-versions | /spec/versions/1/storage | true | false
        crd-conversion | /spec/conversion/strategy | Webhok | None
    "#,
    ),
];

pub fn documents() -> Vec<String> {
    let texts = files(project("tests/native/rules/objects"), &[".yaml"]).into_iter().map(read);
    texts.flat_map(|text| text.split("---\n").map(String::from).collect::<Vec<_>>()).collect()
}

pub fn tables() -> Vec<Table> {
    let documents = documents();
    let table = |&(kind, rows): &(&str, &'static str)| {
        let text = documents.iter().find(|text| text.contains(&format!("\nkind: {kind}\n"))).unwrap();
        Table { text: text.clone(), beside: "", rows }
    };
    ROWS.iter().map(table).chain([nearly_full()]).collect()
}

fn nearly_full() -> Table {
    let filling = "a".repeat((1 << 20) - 1);
    Table {
        text: format!("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\ndata:\n  a: {filling}\n"),
        beside: "",
        rows: "data-size | /binaryData | {b: YWE=} | {b: YQ==}",
    }
}
