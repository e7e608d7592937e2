apiVersion: elasticsearch.k8s.elastic.co/v1
kind: Elasticsearch
metadata:
  name: dev
spec:
  version: 9.1.3
  nodeSets:
    - name: all
      count: 1
      config:
        # Slower, but needs no change to the hosts.
        node.store.allow_mmap: false
