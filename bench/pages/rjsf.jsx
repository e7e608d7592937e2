import "bootstrap/dist/css/bootstrap.css";
import Form from "@rjsf/core";
import validator from "@rjsf/validator-ajv8";
import { createRoot } from "react-dom/client";
import { parse } from "yaml";
import { preview } from "./preview.js";

// ?tuned: documented options that leave absent objects and arrays out of the form and the data.
const tuned = location.search === "?tuned" && {
  uiSchema: { "ui:globalOptions": { enableOptionalDataFieldForType: ["object", "array"] } },
  experimental_defaultFormStateBehavior: { emptyObjectFields: "skipDefaults", arrayMinItems: { populate: "never" } },
};
const root = createRoot(document.getElementById("app"));

window.openDocument = (schema, text) => {
  const data = parse(text);
  preview(data);
  root.render(
    <Form
      schema={JSON.parse(schema)}
      initialFormData={data}
      validator={validator}
      liveValidate="onChange"
      showErrorList={false}
      onChange={(e) => preview(e.formData)}
      {...tuned}
    />,
  );
};
