// Nearest rank, except that the median of an even count is the mean of the middle two.
export function quantile(values, q) {
  const v = values.filter((x) => x !== undefined).sort((a, b) => a - b);
  if (!v.length) return undefined;
  return q === 0.5 ? (v[(v.length - 1) >> 1] + v[v.length >> 1]) / 2 : v[Math.max(0, Math.ceil(q * v.length) - 1)];
}
export const show = (x, digits = 0) =>
  Number.isFinite(x) ? x.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits }) : "–";
export const table = (head, rows) =>
  [head, head.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |`).join("\n");

export function report(records) {
  const unique = (key) => [...new Set(records.map((r) => r[key]))];
  const runs = (peer, workload, kind = "timings") =>
    records.filter((r) => r.kind === kind && r.peer === peer && r.workload === workload);
  const inspections = records.filter((r) => r.kind === "inspect");

  const sizes = inspections
    .filter((r) => r.files)
    .map(({ peer, files }) => [
      peer,
      ...["raw", "gzip", "brotli"].map((key) => show(files.reduce((sum, f) => sum + f[key], 0) / 1000)),
      show(
        quantile(
          records.filter((r) => r.peer === peer).map((r) => r.readyMs),
          0.5,
        ),
      ),
      show(
        quantile(
          runs(peer, "S").map((r) => r.readyMs + r.openMs),
          0.5,
        ),
      ),
    ]);

  const timings = ["S", "M", "L", "XL"].flatMap((workload) =>
    unique("peer").flatMap((peer) => {
      const all = runs(peer, workload);
      if (!all.length) return [];
      const q = (key, at = 0.5) =>
        quantile(
          all.flatMap((r) => r[key] ?? []),
          at,
        );
      // A run that never opened counts as slower than any that did.
      const open = quantile(
        all.map((r) => r.openMs ?? Infinity),
        0.5,
      );
      const count = (status) => all.filter((r) => r.status === status).length;
      return [
        [
          workload,
          peer,
          Number.isFinite(open) ? `${show(open)} (${show(q("openMs", 0))}–${show(q("openMs", 1))})` : "**hang**",
          show(
            quantile(
              runs(peer, workload, "rested").map((r) => r.openMs),
              0.5,
            ),
          ),
          show(q("openCpuMs")),
          `${show(q("keyMs"))} / ${show(q("keyMs", 0.95))}`,
          all.flatMap((r) => r.keyMs ?? []).length,
          show(q("keyCpuMs")),
          show(q("errorMs")),
          show(q("firstErrorMs")),
          show(q("elements")),
          show(q("heapBytes") / 1e6, 1),
          show(q("memoryBytes") / 1e6, 1),
          [...new Set(all.map((r) => r.status))].map((status) => `${count(status)} ${status}`).join(", "),
        ],
      ];
    }),
  );

  const fidelity = inspections.map((r) => {
    if (!r.added) return [r.workload, r.peer, r.status];
    const empty = r.added.filter(([, value]) => ["{}", "[]", '""', "null"].includes(value)).length;
    return [
      r.workload,
      r.peer,
      r.comments,
      r.orderKept ? "yes" : "no",
      r.added.length - empty,
      empty,
      r.dropped.length,
      r.changed.length,
      r.schemaErrors,
      r.identical ? "yes" : "no",
    ];
  });

  return [
    table(["peer", "raw kB", "gzip kB", "brotli kB", "navigation → ready ms", "navigation → S painted ms"], sizes),
    table(
      [
        "load",
        "peer",
        "open → painted ms (range)",
        "open after a rest ms",
        "open CPU ms",
        "key → paint p50 / p95 ms",
        "keys",
        "CPU ms per key",
        "key → error ms",
        "first error ms",
        "DOM elements",
        "JS heap MB",
        "all memory MB",
        "runs",
      ],
      timings,
    ),
    table(
      [
        "load",
        "peer",
        "comments kept",
        "key order kept",
        "values injected",
        "empties injected",
        "values dropped",
        "values changed",
        "schema errors after",
        "rest byte-identical",
      ],
      fidelity,
    ),
  ].join("\n\n");
}
