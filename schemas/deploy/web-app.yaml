name: shop
name_in_files: shop
namespace: shop
create_ns: true
full_domain: shop.example.com
labels:
  - key: app
    value: shop
sel_labels:
  - key: app
    value: shop
tpl_labels:
  - key: app
    value: shop
spec:
  replicas: 2
  containers:
    - name: web
      image: registry.example.com/shop/web:2.4.1
      imagePull: IfNotPresent
      ports:
        - name: http
          container: 8080
      env:
        - key: LOG_LEVEL
          value: info
      resources_requests:
        memory: 256Mi
        cpu: 100m
      resources_limits:
        memory: 512Mi
        cpu: 500m
      volumeMounts:
        - name: settings
          readOnly: true
          mountPath: /etc/shop
  volumes:
    - name: settings
      typ: configMap
      configMap:
        name: shop-settings
service:
  name: shop
  typ: ClusterIP
  proto: TCP
  ports:
    - name: http
      container: 80
      target: 8080
ingress_controller: nginx
ingress_config:
  tls_enabled: true
bin_apply: false
