schema: promenade/KubernetesNetwork/v1
metadata:
  schema: metadata/Document/v1
  name: kubernetes-network
  layeringDefinition:
    abstract: false
    layer: site
  storagePolicy: cleartext
  substitutions:
    - src:
        schema: pegleg/CommonAddresses/v1
        name: common-addresses
        path: .dns.service_ip
      dest:
        path: .dns.service_ip
    - src:
        schema: pegleg/CommonAddresses/v1
        name: common-addresses
        path: .kubernetes.pod_cidr
      dest:
        path: .kubernetes.pod_cidr
    - src:
        schema: pegleg/CommonAddresses/v1
        name: common-addresses
        path: .kubernetes.service_cidr
      dest:
        path: .kubernetes.service_cidr
    - src:
        schema: pegleg/CommonAddresses/v1
        name: common-addresses
        path: .kubernetes.api_service_ip
      dest:
        path: .kubernetes.service_ip
data:
  dns:
    cluster_domain: cluster.local
    bootstrap_validation_checks:
      - kubernetes.default.svc.cluster.local
    upstream_servers:
      - 192.0.2.53
      - 192.0.2.54
  kubernetes:
    apiserver_port: 6443
    haproxy_port: 6553
  etcd:
    container_port: 2379
    haproxy_port: 2378
