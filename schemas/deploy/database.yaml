name: orders-db
name_in_files: orders-db
namespace: orders
create_ns: true
labels:
  - key: app
    value: orders-db
sel_labels:
  - key: app
    value: orders-db
tpl_labels:
  - key: app
    value: orders-db
spec:
  replicas: 1
  containers:
    - name: postgres
      image: postgres:17.6
      imagePull: IfNotPresent
      ports:
        - name: postgres
          container: 5432
      env:
        - key: POSTGRES_DB
          value: orders
        - key: POSTGRES_PASSWORD_FILE
          value: /run/secrets/db/password
      resources_requests:
        memory: 1Gi
        cpu: 500m
      resources_limits:
        memory: 2Gi
        cpu: "2"
      volumeMounts:
        - name: data
          readOnly: false
          mountPath: /var/lib/postgresql/data
          subPath: pgdata
        - name: orders-db-login
          readOnly: true
          mountPath: /run/secrets/db
  # The data lives on this node's disk.
  nodeSelector:
    - key: kubernetes.io/hostname
      value: storage-1
  volumes:
    - name: data
      typ: volumeClaim
      persistentVolumeClaim:
        name: orders-db-data
        storageClassName: manual
        modes: [ReadWriteOnce]
        reclaimPolicy: Retain
        storage: 20Gi
        typ: volumeClaim
        hostPath: /srv/orders-db
  secrets:
    - name: orders-db-login
      items:
        - key: password
          path: password
service:
  name: orders-db
  typ: Headless
  proto: TCP
  ports:
    - name: postgres
      container: 5432
backups:
  - name: nightly
    typ: restic
    mount_path: /var/lib/postgresql/data
bin_apply: false
