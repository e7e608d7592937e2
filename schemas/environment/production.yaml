apiVersion: clusterops.mmlt.nl/v1
kind: Environment
metadata:
  name: weuprod
  namespace: environments
  labels:
    stage: production
spec:
  infra:
    envName: weuprod
    envDomain: example.com
    budget:
      addLimit: 20
      updateLimit: 10
      deleteLimit: 0 # raise for planned work
    schedule: "* 20-23 * * MON-THU"
    source:
      type: git
      url: https://git.example.com/platform/infra.git
      ref: v4.2.0
      token: vault git-token
      area: terraform
    main: terraform/aks
    state:
      storageAccount: weuprodstate
      access: vault terraform-state key
    aad:
      tenantID: vault aad tenant
      serverAppID: vault aad server-id
      serverAppSecret: vault aad server-secret
      clientAppID: vault aad client-id
    az:
      subscription:
        - name: platform-prod
          id: 00000000-0000-0000-0000-000000000002
        - name: monitoring
          id: 00000000-0000-0000-0000-000000000003
      resourceGroup: weuprod
      vnetCIDR: 10.20.0.0/16
      dns: [10.0.0.4, 10.0.0.5]
      subnetNewbits: 4
      outbound: userDefinedRouting
      routes:
        - name: firewall
          addressPrefix: 0.0.0.0/0
          nextHopType: VirtualAppliance
          nextHopInIPAddress: 10.0.1.4

  defaults:
    infra:
      version: 1.33.4
      pools:
        default:
          vmSize: Standard_D4s_v5
          scale: 3
          mode: System
      az:
        sku: Paid
        availabilityZones: [1, 2, 3]
        serviceEndpoints:
          - Microsoft.KeyVault
          - Microsoft.Storage
        logAnalyticsWorkspace:
          subscriptionName: monitoring
          resourceGroupName: logs
          name: aks-audit
    addons:
      source:
        type: git
        url: https://git.example.com/platform/addons.git
        ref: v7.0.1
      jobs:
        - jobs/base.yaml
        - jobs/monitoring.yaml
      mkv: vaults/prod

  clusters:
    # The firewall's rules name this subnet.
    - name: platform
      infra:
        subnetNum: 1

    - name: shop
      infra:
        subnetNum: 2
        pools:
          web:
            vmSize: Standard_D8s_v5
            scale: 4
            maxScale: 12

    - name: batch
      infra:
        subnetNum: 3
        version: 1.32.7
        pools:
          jobs:
            vmSize: Standard_E8s_v5
            scale: 1
            maxScale: 20
            nodeLabels:
              workload: batch
            nodeTaints:
              - workload=batch:NoSchedule
        az:
          sku: Free
