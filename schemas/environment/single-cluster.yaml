apiVersion: clusterops.mmlt.nl/v1
kind: Environment
metadata:
  name: weutest
  namespace: environments
spec:
  infra:
    envName: weutest
    envDomain: test.example.com
    source:
      type: git
      url: https://git.example.com/platform/infra.git
      ref: main
      token: vault git-token
    main: terraform/aks
    state:
      storageAccount: weuteststate
      access: vault terraform-state key
    az:
      subscription:
        - name: platform-test
          id: 00000000-0000-0000-0000-000000000001
      resourceGroup: weutest
      vnetCIDR: 10.30.0.0/16
      subnetNewbits: 4
  clusters:
    - name: sandbox
      infra:
        subnetNum: 1
        version: 1.33.4
        pools:
          default:
            vmSize: Standard_D4s_v5
            scale: 2
      addons:
        source:
          type: git
          url: https://git.example.com/platform/addons.git
          ref: main
        jobs:
          - jobs/base.yaml
