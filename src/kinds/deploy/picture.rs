//! The way from the ingress through the service to the containers and their volumes.

use super::exposure::{offered, target};
use super::render::Renderer;
use super::rules::is_own_service;
use crate::finding::counted;
use crate::kinds::overview::capped;
use crate::kinds::{At, Figure, Picture, Tile, Tone};

pub fn picture(root: &At) -> Option<Picture> {
    let renderer = Renderer::new(root);
    let containers: Vec<_> = root.each("spec/containers").collect();
    let declared: Vec<_> = root.each("spec/volumes").chain(renderer.mounted_secrets()).collect();
    let mut volumes: Vec<_> = declared.iter().map(volume).collect();
    let mut container_tiles = Vec::new();
    for container in &containers {
        let mut tile =
            Tile::new(container.get("name").shown(), [container.get("image").shown().rsplit('/').next()?.into()])
                .at(container.path());
        for name in container.each("volumeMounts").map(|mount| mount.get("name")) {
            tile.leads_to.push(volumes.iter().position(|volume| volume.label == name.shown()).unwrap_or_else(|| {
                volumes.push(Tile::new(name.shown(), ["no such volume".into()]).toned(Tone::Wrong).at(name.path()));
                volumes.len() - 1
            }));
        }
        container_tiles.push(tile);
    }
    let has_declared_ports = containers.iter().any(|container| !container.get("ports").is_zero());
    let port = |port: At| {
        let (from, to) = (offered(root, &port), target(root, &port));
        let listens = |container: &At| {
            !has_declared_ports || container.each("ports").any(|own| own.get("container").int() == to.int())
        };
        let leads_to: Vec<_> = (0..containers.len())
            .filter(|&index| listens(&containers[index]) && !root.get("service/typ").is("ExternalName"))
            .collect();
        let tone =
            if leads_to.is_empty() && !root.get("service/typ").is("ExternalName") { Tone::Wrong } else { Tone::Used };
        Tile {
            leads_to,
            ..Tile::new(port.get("name").shown(), [format!("{} to {}", from.shown(), to.shown())])
                .toned(tone)
                .at(port.path())
        }
    };
    let columns = [
        ("Ingress".to_owned(), entrances(root, &renderer)),
        (format!("Service {}", root.get("service/name").shown()), root.each("service/ports").map(port).collect()),
        ("Containers".into(), container_tiles),
        ("Volumes".into(), volumes),
    ];
    let first = columns.iter().position(|(_, tiles)| !tiles.is_empty())?;
    let last = columns.iter().rposition(|(_, tiles)| !tiles.is_empty())?;
    Some(Picture {
        title: root.get("name").shown().into(),
        detail: format!(
            "{} in {}",
            counted(root.get("spec/replicas").int().unwrap_or(1).max(0) as usize, "pod"),
            root.get("namespace").shown()
        ),
        figure: Figure::Flow(
            columns.into_iter().take(last + 1).skip(first).map(|(title, tiles)| (title, capped(tiles))).collect(),
        ),
    })
}

fn entrances(root: &At, renderer: &Renderer) -> Vec<Tile> {
    let ingress = renderer.ingress_class().map(|class| {
        let scheme = if root.get("ingress_config/tls_enabled").is_true() { "HTTPS" } else { "HTTP" };
        let tile =
            Tile::new(root.get("full_domain").text().unwrap_or("any host"), [format!("{scheme}, {}", class.shown())]);
        Tile { leads_to: vec![0], ..tile.at(class.path()) }
    });
    let servers = root.each("prxyGatewayServers").map(|server| {
        let number = server.get("port/number");
        let arrives = |item: &At| {
            item.get("location").is_zero()
                || item
                    .each("location")
                    .any(|location| location.get("port").int().is_none_or(|port| Some(port) == number.int()))
        };
        let destinations =
            root.each("prxyVirtualService/matches").filter(arrives).flat_map(|item| item.each("route_destination"));
        let own = destinations.filter(|destination| is_own_service(root, &destination.get("host")));
        let leads_to = own.filter_map(|destination| {
            root.each("service/ports")
                .position(|port| offered(root, &port).int() == destination.get("port_number").int())
        });
        let line = if server.get("tls/httpsRedirect").is_true() {
            format!("{} redirects", number.shown())
        } else {
            format!("{} {}", server.get("port/proto").shown(), number.shown())
        };
        Tile {
            leads_to: leads_to.collect(),
            ..Tile::new(server.get("hosts").item(0).shown(), [line]).at(server.path())
        }
    });
    ingress.into_iter().chain(servers).collect()
}

fn volume(volume: &At) -> Tile {
    let kind = match volume.get("typ").text() {
        Some("volumeClaim") => format!("claim {}", volume.get("persistentVolumeClaim/storage").shown()),
        other => other.unwrap_or("secret").into(),
    };
    Tile::new(volume.get("name").shown(), [kind]).at(volume.path())
}
