import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Type } from "typebox";
import { call } from "../../scripts/scripted/script.ts";

export const content = "# Fix cart rounding\n\nIt drops cents.\n\n## Steps\n\n1. Reproduce\n2. Round to cents\n";
export const propose = call("create_plan", { content, check: "sh check.sh" });

export const plans = ({ cwd }) => (existsSync(join(cwd, ".pi/plans")) ? readdirSync(join(cwd, ".pi/plans")) : []);

/** Every file of the project, with its bytes. */
export const filesOf = ({ cwd }) =>
  readdirSync(cwd, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => [join(parentPath, name), readFileSync(join(parentPath, name), "base64")]);

/** Another package's tool, which notes in `ran` that it ran. */
export const foreignTool = (name, ran, more = {}) => ({
  name,
  label: name,
  description: `Another package's ${name}.`,
  parameters: Type.Object({}),
  async execute() {
    ran.push(name);
    return { content: [{ type: "text", text: "Ran." }], details: undefined };
  },
  ...more,
});

export const toolsOf = (request) => request.tools.toSorted();
export const results = (request) => request.messages.filter(({ role }) => /tool/i.test(role)).map(({ text }) => text);
