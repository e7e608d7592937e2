name: worker
image: registry.example.com/shop/worker:2.4.1
command: [/app/worker]
args:
  - --queue=orders
  - --concurrency=4
env:
  - name: POD_NAME
    valueFrom:
      fieldRef:
        fieldPath: metadata.name
  - name: QUEUE_PASSWORD
    valueFrom:
      secretKeyRef:
        name: queue-login
        key: password
envFrom:
  - configMapRef:
      name: worker-settings
resources:
  requests:
    cpu: 500m
    memory: 512Mi
  limits:
    memory: 512Mi
volumeMounts:
  - name: scratch
    mountPath: /tmp
securityContext:
  runAsNonRoot: true
  runAsUser: 10001
  seccompProfile:
    type: RuntimeDefault
  readOnlyRootFilesystem: true
  allowPrivilegeEscalation: false
  capabilities:
    drop: [ALL]
