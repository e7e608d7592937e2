name: web
image: registry.example.com/shop/web:2.4.1
ports:
  - name: http
    containerPort: 8080
env:
  - name: LOG_LEVEL
    value: info
resources:
  requests:
    cpu: 100m
    memory: 128Mi
  limits:
    memory: 256Mi
readinessProbe:
  httpGet:
    path: /ready
    port: http
livenessProbe:
  httpGet:
    path: /healthz
    port: http
  periodSeconds: 20
