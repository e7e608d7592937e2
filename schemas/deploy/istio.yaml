name: api
name_in_files: api
namespace: api
create_ns: true
labels:
  - key: app
    value: api
sel_labels:
  - key: app
    value: api
tpl_labels:
  - key: app
    value: api
spec:
  replicas: 3
  containers:
    - name: api
      image: registry.example.com/platform/api:1.18.0
      imagePull: IfNotPresent
      cmd: /app/server --listen :8080
      ports:
        - name: http
          container: 8080
      resources_requests:
        memory: 512Mi
        cpu: 250m
  imagePullSecret: registry-login
  affinity:
    antiAffinity:
      typ: preferredDuringSchedulingIgnoredDuringExecution
      labelSelector:
        - key: app
          operator: In
          values: [api]
      topologyKey: kubernetes.io/hostname
      weight: 100
service:
  name: api
  typ: ClusterIP
  proto: TCP
  ports:
    - name: http
      container: 8080
ingress_controller: istio_gateway
service_mesh: istio
prxyGatewayServers:
  - port:
      name: http
      number: 80
      proto: HTTP
    tls:
      httpsRedirect: true
    hosts: [api.example.com]
  - port:
      name: https
      number: 443
      proto: HTTPS
    tls:
      mode: SIMPLE
      credentialName: api-tls
    hosts: [api.example.com]
prxyVirtualService:
  hosts: [api.example.com]
  gateways: [api]
  matches:
    - typ: http
      location:
        - port: 443
      route_destination:
        - port_number: 8080
          host: api
bin_apply: false
