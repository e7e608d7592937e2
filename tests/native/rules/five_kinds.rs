use formwork::schema::Kind;

use super::Table;

const ENVIRONMENT: &str = r#"
    destroy-budget | /spec/destroy | true | false
    subscription | /spec/infra/az/subscription/0/name | - | other
    subscription | /spec/defaults/infra/az/logAnalyticsWorkspace/subscriptionName | monitorng | platform-prod
    source | /spec/infra/source/type | - | local
    source | /spec/defaults/addons/source/ref | - | main
    source | /spec/defaults/addons/source | - | {type: local, url: /addons}
    source-token | /spec/infra/source/url | git@example.com:infra.git | https://example.com/infra.git
    devops-token | /spec/infra/source | {type: git, url: "https://dev.azure.com/a", ref: m, token: abc} | {type: git, url: "https://dev.azure.com/a", ref: m, token: "x:abc"}
    vault-reference | /spec/infra/state/access | vault a b c | vault a .
    vault-reference | /spec/infra/aad/tenantID | "vault " | vaulted
    unresolved-reference | /spec/infra/state/storageAccount | vault a | vault-a
    literal-secret | /spec/infra/aad/serverAppSecret | hunter2 | vault aad
    schedule | /spec/infra/schedule | "* 20-04 * * *" | "* 20-23,0-4 * * *"
    schedule | /spec/infra/schedule | "@daily" | "TZ=Europe/Amsterdam 5/15 02 ? jan sun"
    schedule | /spec/infra/schedule | "0 0 * * 7" | "0 0 * * 0"
    schedule | /spec/infra/schedule | "0 0 * * MON-SUN" | "0 0 * * MON-SAT"
    schedule | /spec/infra/schedule | "*/0 * * * *" | "*/2 * * * *"
    schedule | /spec/infra/schedule | "0 0 0 * * *" | "0 0 1 * *"
    schedule | /spec/infra/schedule | "0 0 L * *" | "0 0 31 * *"
    schedule | /spec/infra/schedule | TZ=UTC | "TZ=UTC * * * * *"
    never-matches | /spec/infra/schedule | "0 0 30 2 *" | "0 0 29 2 *"
    addons-schedule | /spec/defaults/addons/schedule | "* * * * *" | ""
    route | /spec/infra/az/routes/0/nextHopType | Internet | VirtualAppliance
    route | /spec/infra/az/routes/0/nextHopType | VirtualApliance | VirtualAppliance
    route | /spec/infra/az/routes/0/nextHopInIPAddress | - | 10.0.0.9
    default-route | /spec/infra/az/routes/0/addressPrefix | 10.0.0.0/8 | 0.0.0.0/0
    environment-name | /spec/infra/envName | - | prod
    cluster-name | /spec/clusters/1/name | platform | shop2
    cluster-name | /spec/clusters/1/name | Shop | shop-2
    cluster-name | /spec/clusters/1/name | - | s
    cluster-name | /spec/clusters/1/name | a234567890123456789012345678901234567890123456789 | a23456789012345678901234567890123456789012345678
    jobs | /spec/defaults/addons/jobs | [] | [a]
    default-pool | /spec/defaults/infra/pools | {main: {}} | {default: {}}
    pool-name | /spec/clusters/1/infra/pools | {web-pool: {}} | {a23456789012: {}}
    partial-pool | /spec/clusters/0/infra/pools | {default: {scale: 5}} | {default: {scale: 5, vmSize: Standard_D4s_v5}}
    autoscaling | /spec/clusters/1/infra/pools/web/maxScale | 3 | 4
    recreates-pool | /spec/clusters/1/infra/pools/web/vmSize | Standard_D2s_v5 | Standard_D8s_v5
    recreates-pool | /spec/defaults/infra/pools/default/nodeLabels | {a: b} | {}
    vnet | /spec/infra/az/vnetCIDR | 10.20.0.1/16 | 10.21.0.0/16
    vnet | /spec/infra/az/vnetCIDR | 172.16.0.0/12 | 172.16.0.0/13
    vnet | /spec/infra/az/subnetNewbits | 14 | 13
    subnet | /spec/clusters/1/infra/subnetNum | 1 | 4
    subnet | /spec/clusters/1/infra/subnetNum | 16 | 15
    subnet | /spec/clusters/1/infra/subnetNum | - | 2
    subnet-size | /spec/infra/az/subnetNewbits | 7 | 6
"#;

const DEPLOY: &str = r#"
    deploy-repeated-key | /labels/- | {key: team, value: b} | {key: other, value: b}
    deploy-repeated-variable | /spec/containers/0/env/- | {key: MODE, value: b} | {key: OTHER, value: b}
    deploy-command | /spec/containers/0/cmd | say "hi | say "hi"
    deploy-reference | /service/ports/0/target | 8081 | 9090
    deploy-reference | /service/ports/1/name | nothing | admin
    deploy-reference | /prxyVirtualService/matches/0/route_destination/0/port_number | 81 | 9090
    deploy-reference | /prxyVirtualService/matches/0/location/0/port | 444 | -
    deploy-reference | /backups/0/mount_path | /datum | /data
    deploy-reference | /service/ports | [] | [{name: http, container: 80, target: 8080}]
    deploy-selector | /service/selector/0/value | other | shop
    deploy-claim | /spec/volumes/0/persistentVolumeClaim/hostPath | - | /srv
    deploy-claim | /spec/volumes/0/persistentVolumeClaim/pvcMode | Block | Filesystem
    deploy-abbreviation | /spec/volumes/0/persistentVolumeClaim/abbrev_mode | RWX | RWO
    deploy-gateway | /prxyGatewayServers/0/hosts | - | ["*"]
    deploy-gateway | /prxyGatewayServers/0/port/number | - | 443
    deploy-gateway | /prxyGatewayServers/0/tls/credentialName | - | other
    deploy-gateway | /prxyGatewayServers/0/tls/mode | empty | PASSTHROUGH
    deploy-tls-mode | /prxyGatewayServers/0/tls/mode | MULTI | SIMPLE
    deploy-route | /prxyVirtualService/matches/0/location/0/sniHost | [shop.example.org] | [a.example.com]
    deploy-route | /prxyVirtualService/matches/0/location/0/sniHost | - | [a.example.com]
    deploy-other-gateway | /prxyVirtualService/gateways/0 | shared | shop/shop
    deploy-legacy-proxy | /prxy | nginx | -
    object-name | /namespace | My_Shop | my-shop
    object-name | /service/name | 1shop | shop1
    label | /labels/0/key | "a b" | example.com/a_b
    label | /labels/0/value | "-a" | ""
    workload-selector | /sel_labels | [] | [{key: tier, value: front}]
    workload-selector | /tpl_labels/0/value | other | shop
    immutable | /sel_labels/- | {key: tier, value: front} | {key: app, value: shop}
    service-type | /service/typ | Headless | LoadBalancer
    service-port | /service/ports/1/name | http | admin
    service-port | /service/ports/1/nodePort | 30080 | 30081
    service-address | /service/externalIPs/0 | 127.0.0.1 | 192.0.2.8
    node-port | /service/ports/0/nodePort | 8080 | 32767
    node-port | /service/typ | ExternalName | LoadBalancer
    mounted-volume | /spec/containers/0/volumeMounts/0/name | dta | scratch
    mount | /spec/containers/0/volumeMounts/1/mountPath | /data | /data2
    port | /spec/containers/0/ports/0/container | - | 8080
    resource-amount | /spec/containers/0/resources_requests/cpu | "2" | 1000m
    volume | /spec/volumes/3/name | data | other
    volume-file | /spec/volumes/1/items/0/path | /etc/app.ini | etc/app.ini
    affinity | /spec/affinity/affinity/topologyKey | - | zone
    selector | /spec/affinity/affinity/labelSelector/0/values | [] | [a]
    selector | /spec/affinity/antiAffinity/labelSelector/0/values | [a] | []
    access-modes | /spec/volumes/0/persistentVolumeClaim/modes | [ReadWriteOncePod, ReadWriteOnce] | [ReadWriteOncePod]
    recycle | /spec/volumes/0/persistentVolumeClaim/reclaimPolicy | Recycle | Delete
    storage | /spec/volumes/0/persistentVolumeClaim/storage | - | 1Mi
    ingress | /full_domain | 10.0.0.1 | "*.example.com"
    ingress-backend | /ingress_config/default_backend | Errors | shop
    pod | /spec/nodeName | Node_1 | node.example.com
"#;

const NETWORK: &str = r#"
    service-ip | /data/dns/service_ip | 10.113.0.10 | 10.112.15.254
    service-ip | /data/dns/service_ip | 10.112.0.1 | 10.112.0.2
    service-ip | /data/kubernetes/service_ip | 10.112.0.0 | 10.112.0.2
    api-address | /data/kubernetes/service_ip | 10.112.0.2 | 10.112.0.1
    ranges | /data/kubernetes/pod_cidr | 10.0.0.0/8 | 10.112.16.0/20
    range-form | /data/kubernetes/pod_cidr | 10.128.0.1/16 | 10.128.0.0/24
    range-form | /data/kubernetes/pod_cidr | 10.128.0.0/25 | 10.128.0.0/24
    bootstrap-port | /data/kubernetes/haproxy_port | 6554 | 6553
    port-clash | /data/etcd/haproxy_port | 2379 | 2380
    no-etcd | /data/etcd | - | {container_port: 1, haproxy_port: 2}
    upstream-servers | /data/dns/upstream_servers | [1.1.1.1, 1.0.0.1, 9.9.9.9] | [1.1.1.1]
    validation-name | /data/dns/cluster_domain | site.internal | cluster.local.
    proxy | /data/proxy | {url: "", no_proxy: [a]} | {url: ""}
    proxy | /data/proxy | {url: "", additional_no_proxy: ["*.a.org"]} | {url: "", additional_no_proxy: [.a.org, 10.0.0.1]}
    layer | /metadata/layeringDefinition/layer | sight | type
    layer | /metadata/layeringDefinition | {layer: site, parentSelector: {of: both}, actions: [{method: merge, path: .}]} | {layer: site, parentSelector: {is: a}, actions: [{method: merge, path: .}]}
    layer-action | /metadata/layeringDefinition | {layer: site, parentSelector: {is: a}, actions: [{method: delete, path: .dns}]} | {layer: site, parentSelector: {is: a}, actions: [{method: delete, path: .ntp}]}
    layer-action | /metadata/layeringDefinition | {layer: site, parentSelector: {is: a}, actions: [{method: replace, path: .proxy}]} | {layer: site, parentSelector: {is: a}, actions: [{method: replace, path: .dns}]}
    substitution | /metadata/substitutions | [{src: {schema: p/Common/v1, name: c, path: .gone}, dest: {path: .dns.service_ip}}] | [{src: {schema: p/Common/v1, name: c, path: .dns}, dest: {path: .dns.service_ip}}]
    service-ip | /metadata/substitutions | [{src: {schema: p/Common/v1, name: c, path: .far}, dest: [{path: .dns.service_ip}]}] | [{src: {schema: p/Common/v1, name: closed, path: .far}, dest: {path: .dns.service_ip}}]
"#;

const SITE: &str = "
schema: deckhand/LayeringPolicy/v1
data: {layerOrder: [global, type, site]}
---
schema: promenade/KubernetesNetwork/v1
metadata: {name: a, labels: {is: a, of: both}, layeringDefinition: {layer: global, abstract: true}}
data: {ntp: {servers: [a]}}
---
schema: promenade/KubernetesNetwork/v1
metadata: {name: b, labels: {of: both}, layeringDefinition: {layer: global, abstract: true}}
---
schema: p/Common/v1
metadata: {name: c}
data: {dns: 10.112.0.53, far: 10.9.9.9}
";

const OTHER_NETWORK: &str = "
schema: deckhand/LayeringPolicy/v1
data: {layerOrder: [site]}
---
schema: promenade/KubernetesNetwork/v1
metadata: {name: other}
";

const ELASTICSEARCH: &str = r#"
    es-beta-api | /apiVersion | elasticsearch.k8s.elastic.co/v1beta1 | elasticsearch.k8s.elastic.co/v1
    es-version | /spec/version | v9.1.3 | 9.2.0-SNAPSHOT
    es-version | /spec/version | "9.1" | 9.1.4
    es-version | /spec/version | 10.0.0 | 8.0.0
    es-end-of-life | /spec/version | 7.17.0 | 8.0.0
    es-feature | /spec/monitoring/logs/elasticsearchRefs | [{name: a}, {name: b}] | [{name: a}]
    es-feature | /spec/http/tls | {client: {authentication: true}, selfSignedCertificate: {disabled: true}} | {client: {authentication: true}, selfSignedCertificate: {disabled: true}, certificate: {secretName: a}}
    es-licence | /spec/http/tls/client/authentication | true | false
    es-change-budget | /spec/updateStrategy/changeBudget | {maxSurge: 0, maxUnavailable: 0} | {maxSurge: -1, maxUnavailable: 0}
    disruption-budget | /spec/podDisruptionBudget | {spec: {minAvailable: 1, maxUnavailable: 1}} | {}
    es-name | /metadata/name | a234567890123456789012345678901234567 | a23456789012345678901234567890123456
    es-name | /spec/nodeSets/1/name | Hot | h.t
    es-name | /spec/nodeSets/1/name | warm | cold
    es-master | /spec/nodeSets/0/count | 0 | 1
    es-master | /spec/nodeSets/0/config | {node.roles: []} | {}
    es-master | /spec/nodeSets/0/config | {node: {roles: [master, voting_only]}} | {node: {roles: [master]}}
    es-master-count | /spec/nodeSets/0/count | 2 | 5
    es-claim | /spec/nodeSets/0/volumeClaimTemplates/0/metadata/name | data | elasticsearch-data
    es-config | /spec/nodeSets/1/config | {node.roles: [data], node: {roles: [ml]}} | {node.roles: [data], node: {attr.a: b}}
    es-config | /spec/nodeSets/1/config | {http.port: 1, http: x} | {http.port: 1, https: x}
    es-reserved | /spec/nodeSets/1/config | {xpack: {security.enabled: false}} | {xpack: {ml.enabled: false}}
    es-roles | /spec/nodeSets/1/config | {node.roles: [data], node.master: false} | {node.roles: [data]}
    es-roles | /spec/nodeSets/1/config | {node: {master: false}} | {}
    es-roles | /spec/version | 7.8.1 | 7.9.0
    es-unknown-role | /spec/nodeSets/1/config/node.roles | [data_hott] | ["${ROLE}"]
    es-upgrade | /spec/version | 9.1.2 | 9.1.4
    es-claim-change | /spec/nodeSets/1/volumeClaimTemplates/0/spec/resources/requests/storage | 499Gi | 1Ti
    es-claim-change | /spec/nodeSets/1/volumeClaimTemplates/0/spec/storageClassName | other | fast-ssd
    resource-amount | /spec/nodeSets/0/podTemplate/spec/containers/0/resources/limits/memory | 2Gi | 4096Mi
    mounted-volume | /spec/nodeSets/0/podTemplate/spec/containers/0/volumeMounts | [{name: gone, mountPath: /a}] | [{name: elasticsearch-data, mountPath: /a}]
"#;

const OLD_ELASTICSEARCH: &str = r#"
    es-feature | /spec/remoteClusterServer/enabled | true | false
    es-upgrade | /spec/version | 9.0.0 | 8.18.0
    es-name | /spec/nodeSets/0/name | a23456789012 | a2345678901
    es-zones | /spec/nodeSets/- | {name: b, zoneAwareness: {topologyKey: rack}} | {name: b, zoneAwareness: {topologyKey: topology.kubernetes.io/zone}}
"#;

const CONTAINER: &str = r#"
    container-name | /name | Web_1 | web-1
    image | /image | "" | " web "
    port | /ports/0/hostPort | 65536 | 65535
    port | /ports | [{containerPort: 1, hostPort: 80}, {containerPort: 2, hostPort: 80}] | [{containerPort: 1, hostPort: 80}, {containerPort: 2, hostPort: 80, protocol: UDP}]
    port | /livenessProbe/httpGet/port | 0 | 1
    port-name | /ports/0/name | "8080" | h8080
    port-name | /ports/0/name | a--b | a-b
    port-name | /ports/- | {name: http, containerPort: 81} | {name: https, containerPort: 81}
    port-name | /livenessProbe/httpGet/port | "8080" | 8080
    mount | /volumeMounts | [{name: a, mountPath: /a, subPath: ../b}] | [{name: a, mountPath: "/a:b", subPath: b..c}]
    restart | /restartPolicy | Sometimes | Always
    env-name | /env/0/name | A=B | "1 a.b"
    env-source | /env/0/valueFrom | {fieldRef: {fieldPath: metadata.name}} | -
    env-source | /env/0 | {name: A, valueFrom: {}} | {name: A, value: "", valueFrom: {secretKeyRef: {name: a, key: b}}}
    env-source | /env/0 | {name: A, valueFrom: {configMapKeyRef: {key: b}}} | {name: A}
    field-path | /env/0 | {name: A, valueFrom: {fieldRef: {fieldPath: metadata.labels}}} | {name: A, valueFrom: {fieldRef: {fieldPath: "metadata.labels['a']"}}}
    resource-field | /env/0 | {name: A, valueFrom: {resourceFieldRef: {resource: limit.cpu}}} | {name: A, valueFrom: {resourceFieldRef: {resource: limits.hugepages-2Mi}}}
    handler | /livenessProbe/exec | {command: [a]} | -
    handler | /livenessProbe | {exec: {}} | {exec: {command: [a]}}
    handler | /lifecycle/preStop | {} | {sleep: {seconds: 5}}
    probe-timing | /livenessProbe/successThreshold | 2 | 1
    probe-timing | /readinessProbe/periodSeconds | -1 | 0
    undeclared-port | /livenessProbe/httpGet/port | htp | 81
    resource-name | /resources/limits | {memroy: 1Gi} | {example.com/gpu: 1}
    resource-amount | /resources/requests/memory | 257Mi | 0.25Gi
    resource-amount | /resources/requests/cpu | -1 | 0
    millibytes | /resources/requests/memory | 128m | 128M
    security-context | /securityContext | {privileged: true, allowPrivilegeEscalation: false} | {privileged: true}
    root-user | /securityContext | {runAsNonRoot: true, runAsUser: 0} | {runAsUser: 0}
"#;

pub fn tables() -> Vec<Table> {
    let starter = |kind: Kind, index: usize| kind.starters()[index].text.to_owned();
    let alone = |text: String, rows| Table { text, beside: "", rows };
    let old = starter(Kind::Elasticsearch, 0)
        .replace("9.1.3", "8.9.0")
        .replace("dev", &"a".repeat(36))
        .replace("count: 1", "count: 3\n      zoneAwareness: {}");
    vec![
        alone(starter(Kind::Environment, 1), ENVIRONMENT),
        alone(include_str!("../../fixtures/deploy-with-every-field.yaml").into(), DEPLOY),
        Table { text: starter(Kind::Network, 0), beside: SITE, rows: NETWORK },
        Table {
            text: starter(Kind::Network, 0).replace("abstract: false", "abstract: true"),
            beside: OTHER_NETWORK,
            rows: "one-network | /metadata/layeringDefinition/abstract | false | true",
        },
        alone(starter(Kind::Elasticsearch, 2), ELASTICSEARCH),
        alone(old, OLD_ELASTICSEARCH),
        alone(starter(Kind::Container, 0), CONTAINER),
    ]
}
