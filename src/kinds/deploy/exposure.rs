//! Renders what brings traffic to the pods: the Service, the Ingress, and Istio's Gateway and routes.

use super::render::Renderer;
use super::traced::{Content, Traced, map};
use crate::kinds::At;

const CLASSES: &[&str] = &["nginx", "traefik", "contour", "haproxy"];
const ISTIO: &str = "networking.istio.io/v1";

pub fn container_ports<'a>(root: &At<'a>) -> impl Iterator<Item = At<'a>> + use<'a> {
    root.each("spec/containers").flat_map(|container| container.each("ports"))
}

/// Where the number that a service's port offers is written: in its `container`, else in its
/// `target`, else in the container's port of the same name.
pub fn offered<'a>(root: &At<'a>, port: &At<'a>) -> At<'a> {
    let namesake = || {
        container_ports(root)
            .find(|other| other.get("name").text() == port.get("name").text())?
            .get("container")
            .if_set()
    };
    port.get("container")
        .if_set()
        .or_else(|| port.get("target").if_set())
        .or_else(namesake)
        .unwrap_or_else(|| port.get("container"))
}

/// The same for the number on which the pods get the traffic.
pub fn target<'a>(root: &At<'a>, port: &At<'a>) -> At<'a> {
    port.get("target").if_set().unwrap_or_else(|| offered(root, port))
}

impl<'a> Renderer<'a> {
    pub fn exposure(&self) -> impl Iterator<Item = Traced> {
        [self.service(), self.ingress(), self.gateway(), self.virtual_service()].into_iter().flatten()
    }

    /// The field that names the Ingress's class, if there is to be an Ingress.
    pub fn ingress_class(&self) -> Option<At<'a>> {
        Some(self.proxy("ingress_controller", CLASSES)).filter(|class| CLASSES.contains(&class.shown()))
    }

    fn service(&self) -> Option<Traced> {
        let service = self.root.get("service").if_set()?;
        let kind = service.get("typ");
        let (is_headless, is_external) = (kind.is("Headless") || kind.is("None"), kind.is("ExternalName"));
        let selector =
            if service.get("selector").is_zero() { self.root.get("sel_labels") } else { service.get("selector") };
        let ports = self.each(&service.get("ports"), |port| {
            map![
                "name" => self.copy(&port.get("name")),
                "protocol" => self.copy(&port.get("typ").if_set().unwrap_or_else(|| service.get("proto"))),
                "port" => self.copy(&offered(&self.root, port)),
                "targetPort" => self.copy(&port.get("target")),
                "nodePort" => self.copy(&port.get("nodePort")),
            ]
        });
        let spec = map![
            "type" => if is_headless { self.derive(&kind, Some("ClusterIP")) } else { self.copy(&kind) },
            "clusterIP" => is_headless.then(|| self.derive(&kind, Some("None"))),
            "externalName" => is_external.then(|| self.copy(&service.get("externalName"))),
            "selector" => (!is_external).then(|| self.pairs(&selector)),
            "ports" => ports,
            "externalIPs" => self.each(&service.get("externalIPs"), |address| self.copy(address)),
        ];
        Some(
            self.object("v1", "Service", self.copy(&service.get("name")))
                .and(map!["spec" => spec.traced_to(service.path())]),
        )
    }

    /// All paths go to the service's first port.
    fn ingress(&self) -> Option<Traced> {
        let root = &self.root;
        let (class, first) = (self.ingress_class()?, root.each("service/ports").next()?);
        let (own, fallback, host) =
            (root.get("service/name"), root.get("ingress_config/default_backend"), root.get("full_domain"));
        let backend = |name: &At<'a>| {
            // Another service's ports are not known, and 80 is the usual one.
            let number = if name.text() == own.text() { self.copy(&offered(root, &first)) } else { Traced::value(80) };
            map!["service" => map!["name" => self.copy(name), "port" => map!["number" => number]]]
                .traced_to(name.path())
        };
        let one = |item: Traced| [item].into_iter().collect::<Traced>();
        let tls = self.read(&root.get("ingress_config/tls_enabled")).is_true().then(|| {
            let name = root.get("name");
            one(map!["hosts" => one(self.copy(&host)), "secretName" => self.derive(&name, Some(format!("{}-tls", name.shown())))])
        });
        let route = map!["path" => "/", "pathType" => "Prefix", "backend" => backend(&own)];
        let spec = map![
            "ingressClassName" => self.copy(&class),
            "defaultBackend" => fallback.is_set().then(|| backend(&fallback)),
            "tls" => tls,
            "rules" => one(map!["host" => self.copy(&host), "http" => map!["paths" => one(route)]]),
        ];
        Some(
            self.object("networking.k8s.io/v1", "Ingress", self.copy(&root.get("name")))
                .and(map!["spec" => spec.traced_to(class.path())]),
        )
    }

    fn gateway(&self) -> Option<Traced> {
        let servers = Some(self.root.get("prxyGatewayServers")).filter(|servers| !servers.is_zero())?;
        let controller = self.root.get("ingress_controller");
        if controller.is("istio_gateway") {
            self.read(&controller);
        }
        let servers = self.each(&servers, |server| {
            let copy = |keys| self.copy(&server.get(keys));
            let mode = server.get("tls/mode");
            let istio_mode = mode.text().filter(|mode| *mode != "empty").map(|mode| if mode == "MULTI" { "MUTUAL" } else { mode });
            map![
                "port" => map!["name" => copy("port/name"), "number" => copy("port/number"), "protocol" => copy("port/proto")],
                "hosts" => copy("hosts"),
                "tls" => map!["httpsRedirect" => copy("tls/httpsRedirect"), "mode" => self.derive(&mode, istio_mode), "credentialName" => copy("tls/credentialName")],
            ]
        });
        let spec = map!["selector" => map!["istio" => "ingressgateway"], "servers" => servers];
        Some(self.object(ISTIO, "Gateway", self.copy(&self.root.get("name"))).and(map!["spec" => spec]))
    }

    fn virtual_service(&self) -> Option<Traced> {
        let routes = self.root.get("prxyVirtualService").if_set()?;
        let of_type = |kind: &str| {
            let matches = routes.each("matches").filter(|item| self.read(&item.get("typ")).is(kind));
            (kind.to_owned(), matches.map(|item| self.route(&item, kind == "tls")).collect::<Traced>())
        };
        let spec = map!["hosts" => self.copy(&routes.get("hosts")), "gateways" => self.each(&routes.get("gateways"), |gateway| self.copy(gateway))];
        let spec = spec.and(Traced::of(Content::Map(["http", "tls", "tcp"].map(of_type).into())));
        Some(self.object(ISTIO, "VirtualService", self.copy(&self.root.get("name"))).and(map!["spec" => spec]))
    }

    /// Several destinations share the traffic evenly, since Istio wants weights for them.
    fn route(&self, item: &At<'a>, is_tls: bool) -> Traced {
        let conditions = self.each(&item.get("location"), |location| {
            map!["port" => self.copy(&location.get("port")), "sniHosts" => is_tls.then(|| self.copy(&location.get("sniHost")))]
        });
        let count = item.get("route_destination").count();
        let destinations = item.each("route_destination").enumerate().map(|(index, destination)| {
            let weight = (count > 1).then(|| Traced::value((100 + count - 1 - index) / count));
            let place = map!["host" => self.copy(&destination.get("host")), "port" => map!["number" => self.copy(&destination.get("port_number"))]];
            map!["destination" => place, "weight" => weight]
        });
        map!["match" => conditions, "route" => destinations.collect::<Traced>()]
    }
}
