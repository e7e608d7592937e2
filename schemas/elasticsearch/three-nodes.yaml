apiVersion: elasticsearch.k8s.elastic.co/v1
kind: Elasticsearch
metadata:
  name: search
  namespace: search
spec:
  version: 9.1.3
  nodeSets:
    - name: main
      count: 3
      config:
        node.roles: [master, data, ingest]
      podTemplate:
        spec:
          containers:
            - name: elasticsearch
              resources:
                requests:
                  cpu: 2
                  memory: 8Gi
                limits:
                  memory: 8Gi
      volumeClaimTemplates:
        - metadata:
            name: elasticsearch-data
          spec:
            accessModes: [ReadWriteOnce]
            storageClassName: fast-ssd
            resources:
              requests:
                storage: 100Gi
  http:
    tls:
      selfSignedCertificate:
        subjectAltNames:
          - dns: search.example.com
  volumeClaimDeletePolicy: DeleteOnScaledownOnly
