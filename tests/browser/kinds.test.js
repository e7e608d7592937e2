// Each kind from an empty document to a download, with one mistake on the way.

import assert from "node:assert/strict";
import { parse } from "yaml";
import { needsCluster, verdicts } from "./support/cluster.js";
import { eventually, scenarios } from "./support/site.js";

const scenario = scenarios();

async function mistakeAndMend(user, pointer, wrong, right, message) {
  assert.deepEqual(await user.problems(), []);
  await user.set(pointer, wrong);
  assert.match((await user.problems()).join("|"), message);
  assert.equal(await user.field(pointer).getAttribute("aria-invalid"), "true");
  await user.page.locator(".cm-line.line-error").waitFor();
  await user.set(pointer, right);
  assert.deepEqual(await user.problems(), []);
  assert.equal(await user.field(pointer).getAttribute("aria-invalid"), null);
}

const downloaded = async (user) => parse(await user.text(), { version: "1.1" });

scenario("Environment", async (user) => {
  await user.start("Environment", "Empty");
  await user.set("/metadata/name", "demo");
  await user.add("/spec/infra/az/subscription", "subscription");
  await user.set("/spec/infra/az/subscription/0/name", "main");
  await user.add("/spec/infra", "envName");
  await user.page.keyboard.type("demo");
  await user.add("/spec/infra", "source");
  await user.add("/spec/infra/source", "type");
  await user.set("/spec/infra/source/type", "local");
  await user.add("/spec/infra/source", "url");
  await user.page.keyboard.type("/infra");
  await user.addField("/spec/infra", "budget");
  await user.add("/spec/infra/budget", "deleteLimit");
  await user.page.keyboard.type("3");
  await user.add("/spec/infra/az", "vnetCIDR");
  await user.page.keyboard.type("10.0.0.0/16");
  await mistakeAndMend(user, "/spec/infra/az/vnetCIDR", "10.0.0/16", "10.1.0.0/16", /not an address range/);
  await user.set("/spec/infra/budget/deleteLimit", 0);
  assert.deepEqual(await downloaded(user), {
    apiVersion: "clusterops.mmlt.nl/v1",
    kind: "Environment",
    metadata: { name: "demo" },
    spec: {
      infra: {
        envName: "demo",
        source: { type: "local", url: "/infra" },
        budget: { deleteLimit: 0 },
        az: { subscription: [{ name: "main" }], vnetCIDR: "10.1.0.0/16" },
      },
    },
  });
});

scenario("Deploy", async (user) => {
  await user.start("Deploy", "Empty");
  for (const key of ["name", "name_in_files", "namespace"]) await user.set(`/${key}`, "shop");
  await user.set("/create_ns", true);
  await user.set("/bin_apply", false);
  for (const list of ["/labels", "/sel_labels", "/tpl_labels"]) {
    await user.add(list, "label");
    await eventually(async () => assert.equal(await user.focused(), `${list}/0/key`));
    await user.typeAcross("app", "no");
  }
  await user.set("/spec/replicas", 1);
  await user.add("/spec/containers", "container");
  await user.set("/spec/containers/0/name", "web");
  await user.set("/spec/containers/0/image", "web:1.20");
  await user.set("/spec/containers/0/imagePull", "Always");
  await mistakeAndMend(user, "/spec/replicas", "two", 2, /must be a whole number/);
  const labels = [{ key: "app", value: "no" }];
  assert.deepEqual(await downloaded(user), {
    name: "shop",
    name_in_files: "shop",
    namespace: "shop",
    create_ns: true,
    bin_apply: false,
    labels,
    sel_labels: labels,
    tpl_labels: labels,
    spec: { replicas: 2, containers: [{ name: "web", image: "web:1.20", imagePull: "Always" }] },
  });
});

scenario("Network", async (user) => {
  await user.start("Network", "Empty");
  await user.set("/metadata/name", "kubernetes-network");
  await user.set("/metadata/layeringDefinition/layer", "site");
  await user.set("/metadata/storagePolicy", "cleartext");
  const data = {
    dns: { cluster_domain: "cluster.local", service_ip: "10.96.0.10" },
    kubernetes: {
      apiserver_port: 6443,
      haproxy_port: 6553,
      pod_cidr: "10.97.0.0/16",
      service_cidr: "10.96.0.0/16",
      service_ip: "10.96.0.1",
    },
  };
  data.etcd = { container_port: 2379, haproxy_port: 2378 };
  await user.add("/data", "etcd");
  for (const [group, fields] of Object.entries(data)) {
    for (const [key, value] of Object.entries(fields)) await user.set(`/data/${group}/${key}`, value);
  }
  await user.add("/data", "ntp");
  await user.page.keyboard.type("a.example.com\nb.example.com");
  await mistakeAndMend(user, "/data/dns/service_ip", "10.96.0.300", "10.96.0.10", /not an IPv4 address/);
  assert.deepEqual(await downloaded(user), {
    schema: "promenade/KubernetesNetwork/v1",
    metadata: {
      schema: "metadata/Document/v1",
      name: "kubernetes-network",
      layeringDefinition: { layer: "site" },
      storagePolicy: "cleartext",
    },
    data: { ...data, ntp: { servers: ["a.example.com", "b.example.com"] } },
  });
});

scenario("Elasticsearch", async (user) => {
  await user.start("Elasticsearch", "Empty");
  await user.set("/metadata/name", "logs");
  await user.set("/spec/version", "9.1.3");
  await user.add("/spec/nodeSets", "node set");
  await user.set("/spec/nodeSets/0/name", "all");
  await user.add("/spec/nodeSets/0", "count");
  await user.page.keyboard.type("3");
  await user.add("/spec/nodeSets/0", "config");
  await user.add("/spec/nodeSets/0/config", "key");
  await user.typeAcross("node.attr.zone", "east");
  await mistakeAndMend(user, "/spec/nodeSets/0/name", "a-name-that-is-far-too-long", "hot", /at most 23 characters/);
  assert.deepEqual(await downloaded(user), {
    apiVersion: "elasticsearch.k8s.elastic.co/v1",
    kind: "Elasticsearch",
    metadata: { name: "logs" },
    spec: { version: "9.1.3", nodeSets: [{ name: "hot", count: 3, config: { "node.attr.zone": "east" } }] },
  });
});

scenario("Container", async (user) => {
  await user.start("Container", "Empty");
  await user.set("/name", "web");
  await user.set("/image", "web:1");
  await user.add("", "ports");
  await user.set("/ports/0/containerPort", 8080);
  await user.add("", "resources");
  await user.add("/resources", "limits");
  await user.add("/resources/limits", "memory");
  await user.page.keyboard.type("1Gi");
  await user.addField("", "imagePullPolicy");
  await user.set("/imagePullPolicy", "Never");
  await mistakeAndMend(user, "/resources/limits/memory", "lots", "256Mi", /not a quantity/);
  assert.equal(
    await user.text(),
    "name: web\nimage: web:1\nimagePullPolicy: Never\nports:\n  - containerPort: 8080\nresources:\n  limits:\n    memory: 256Mi\n",
  );
});

scenario(
  "a real API server accepts the downloaded Environment and Elasticsearch starters",
  async (user) => {
    const starters = (kind) => user.page.getByRole("region", { name: kind }).getByRole("button").allTextContents();
    const titles = [...(await starters("Environment")), ...(await starters("Elasticsearch"))].filter(
      (title) => title !== "Empty",
    );
    const texts = [];
    for (const title of titles) {
      await user.button("New").click();
      await user.button(title, user.page.getByRole("dialog")).click();
      texts.push(await user.text());
    }
    const found = verdicts(texts, ["eck__all-crds.yaml", "environment-operator__environments.yaml"]);
    assert.equal(new Set(texts).size, 5);
    assert.deepEqual(
      found.map(({ verdict, message }) => message ?? verdict),
      Array(5).fill("accept"),
    );
  },
  needsCluster,
);
