import "@jsonforms/vanilla-renderers/example/example.css";
import { isObjectControl, rankWith } from "@jsonforms/core";
import { JsonForms, JsonFormsDispatch, withJsonFormsDetailProps } from "@jsonforms/react";
import { vanillaCells, vanillaRenderers } from "@jsonforms/vanilla-renderers";
import { useMemo } from "react";
import { createRoot } from "react-dom/client";
import { parse } from "yaml";
import { preview } from "./preview.js";

// The vanilla set has no renderer for nested objects, so without this one `spec` is not editable.
const ObjectGroup = withJsonFormsDetailProps(({ schema, path, label }) => {
  const uischema = useMemo(
    () => ({
      type: "Group",
      label,
      elements: Object.keys(schema.properties ?? {}).map((key) => ({ type: "Control", scope: `#/properties/${key}` })),
    }),
    [schema, label],
  );
  return <JsonFormsDispatch schema={schema} uischema={uischema} path={path} />;
});
const renderers = [...vanillaRenderers, { tester: rankWith(2, isObjectControl), renderer: ObjectGroup }];
const root = createRoot(document.getElementById("app"));

window.openDocument = (schema, text) => {
  const data = parse(text);
  preview(data);
  root.render(
    <JsonForms
      schema={JSON.parse(schema)}
      data={data}
      renderers={renderers}
      cells={vanillaCells}
      validationMode="ValidateAndShow"
      onChange={(e) => preview(e.data)}
    />,
  );
};
