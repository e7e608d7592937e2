import { stringify } from "yaml";
import "./shell.css";

// Written outside React, so the preview never makes a form render again.
export const preview = (data) => {
  document.getElementById("preview").textContent = stringify(data, { aliasDuplicateObjects: false });
};
