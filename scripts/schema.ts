import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "../persistence/resources.ts";
import { SettingsSchema, settingFields } from "../persistence/settings/schema.ts";

/** Every setting with a default may be left out, and so may every group. */
function optional(schema: object): object {
  if ("default" in schema) return schema;
  const { properties } = schema as { properties: Record<string, object> };
  return {
    type: "object",
    properties: Object.fromEntries(Object.entries(properties).map(([name, field]) => [name, optional(field)])),
  };
}

const published = {
  $schema: "http://json-schema.org/draft-07/schema#",
  title: "pi-statecraft settings (statecraft.json)",
  ...optional(SettingsSchema),
};
writeFileSync(join(packageRoot, "statecraft.schema.json"), `${JSON.stringify(published, null, 2)}\n`);

// The reference table is the last thing on its page.
const page = join(packageRoot, "docs/settings.md");
const HEAD = "| Setting | Default | Meaning |\n|---|---|---|\n";
const rows = settingFields.map(({ path, schema }) => {
  const fallback = JSON.stringify(schema.default);
  return `| \`${path}\` | ${fallback.length > 60 ? "see the schema" : `\`${fallback}\``} | ${schema.description} |\n`;
});
writeFileSync(page, readFileSync(page, "utf8").split(HEAD)[0] + HEAD + rows.join(""));
