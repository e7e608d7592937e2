schema: promenade/KubernetesNetwork/v1
metadata:
  schema: metadata/Document/v1
  name: kubernetes-network
  layeringDefinition:
    abstract: false
    layer: site
  storagePolicy: cleartext
data:
  dns:
    cluster_domain: cluster.local
    service_ip: 10.112.0.10
    bootstrap_validation_checks:
      - kubernetes.default.svc.cluster.local
    upstream_servers:
      - 192.0.2.53
      - 192.0.2.54
  kubernetes:
    apiserver_port: 6443
    haproxy_port: 6553
    pod_cidr: 10.128.0.0/16
    service_cidr: 10.112.0.0/20
    service_ip: 10.112.0.1
  etcd:
    container_port: 2379
    haproxy_port: 2378
  ntp:
    servers:
      - time.example.com
