use super::Table;

const OPEN: &str = "
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {mode: slow}
---
apiVersion: v1
kind: Secret
metadata: {name: database}
stringData: {password: a}
---
apiVersion: v1
kind: Service
metadata: {name: storefront}
spec: {ports: [{name: http, port: 80}]}
---
apiVersion: v1
kind: Pod
metadata: {name: web, labels: {app: web, tier: front}}
spec: {containers: [{name: web, image: web, ports: [{name: http, containerPort: 8080}]}]}
";

const POD: &str = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec: {containers: [{name: a, image: a}]}\n";
const POD_ROWS: &str = "
    missing-object | /spec/containers/0/envFrom | [{configMapRef: {name: setings}}] | [{configMapRef: {name: setings, optional: true}}]
    missing-object | /spec/containers/0/envFrom | [{secretRef: {name: databse}}] | [{secretRef: {name: kept-elsewhere}}]
    missing-key | /spec/containers/0/env | [{name: A, valueFrom: {secretKeyRef: {name: database, key: pasword}}}] | [{name: A, valueFrom: {secretKeyRef: {name: database, key: password}}}]
    missing-key | /spec/volumes | [{name: a, configMap: {name: settings, items: [{key: speed, path: a}]}}] | [{name: a, configMap: {name: settings, items: [{key: mode, path: a}]}}]
";

const SERVICE: &str =
    "apiVersion: v1\nkind: Service\nmetadata: {name: web}\nspec: {selector: {app: web}, ports: [{port: 8080}]}\n";
const SERVICE_ROWS: &str = "
    selects-nothing | /spec/selector | {app: web, tier: back} | {app: web, tier: front}
    missing-port | /spec/ports/0/targetPort | htp | http
    missing-port | /spec/ports/0/targetPort | 80 | 8080
";

const INGRESS: &str = "apiVersion: networking.k8s.io/v1\nkind: Ingress\nmetadata: {name: web}\n\
    spec: {defaultBackend: {service: {name: storefront, port: {number: 80}}}}\n";
const INGRESS_ROWS: &str = "
    missing-object | /spec/defaultBackend/service/name | store-front | checkout
    missing-port | /spec/defaultBackend/service/port | {number: 8080} | {name: http}
";

pub fn tables() -> Vec<Table> {
    [(POD, POD_ROWS), (SERVICE, SERVICE_ROWS), (INGRESS, INGRESS_ROWS)]
        .map(|(text, rows)| Table { text: text.into(), beside: OPEN, rows })
        .into()
}
