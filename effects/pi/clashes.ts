import type { ExtensionAPI, SlashCommandInfo, SourceInfo } from "@earendil-works/pi-coding-agent";
import type { AutocompleteProvider } from "@earendil-works/pi-tui";
import { packageRoot } from "../../persistence/resources.ts";
import type { App, Command, Copy } from "../api.ts";

// Pi renames two commands called /goal to /goal:1 and /goal:2. It does not tell an extension its own path,
// so ours are known by their descriptions.

type Commands = ReadonlyMap<string, Command>;

function plainName(invocation: string): string {
  return invocation.replace(/:\d+$/, "");
}

function namesakes(pi: ExtensionAPI, commands: Commands): (SlashCommandInfo & { ours: boolean })[] {
  return pi
    .getCommands()
    .filter(({ name, source }) => source === "extension" && commands.has(plainName(name)))
    .map((info) => ({ ...info, ours: info.description === commands.get(plainName(info.name))?.description }));
}

/** The name under which Pi runs our command `name`. */
export function invocationOf(pi: ExtensionAPI, commands: Commands, name: string): string | undefined {
  return namesakes(pi, commands).find((info) => info.ours && plainName(info.name) === name)?.name;
}

function packageName({ origin, source, path }: SourceInfo): string {
  return origin === "package" ? source : path;
}

/** Completes our renamed commands under their plain names, ahead of their namesakes, so that Enter picks ours. */
function withPlainNames(provider: AutocompleteProvider, renamed: string[]): AutocompleteProvider {
  const getSuggestions: AutocompleteProvider["getSuggestions"] = async (lines, line, column, options) => {
    const [first = "", ...rest] = lines;
    const ours = line === 0 && renamed.find((name) => first.slice(0, column).startsWith(`/${plainName(name)} `));
    if (ours) {
      const asPiKnowsIt = first.replace(plainName(ours), ours);
      return provider.getSuggestions([asPiKnowsIt, ...rest], 0, column + asPiKnowsIt.length - first.length, options);
    }
    const found = await provider.getSuggestions(lines, line, column, options);
    if (!found || !/^\/[^\s:]*$/.test(found.prefix)) return found;
    const place = (value: string): number => found.items.findIndex((at) => plainName(at.value) === plainName(value));
    const items = found.items
      .map((item) =>
        renamed.includes(item.value) ? { ...item, value: plainName(item.value), label: plainName(item.value) } : item,
      )
      .sort((a, b) => place(a.value) - place(b.value) || a.value.length - b.value.length);
    return { ...found, items };
  };
  return Object.assign(Object.create(provider), { getSuggestions });
}

/** Says in one notice who else owns our names. `tools` holds the description of each tool we want, by name. */
export function watchClashes(
  pi: ExtensionAPI,
  commands: Commands,
  tools: ReadonlyMap<string, string>,
  notify: App["notify"],
): void {
  const spares: string[] = [];
  const stopListening = pi.events.on("statecraft:copy", (data) => {
    const copy = data as Copy;
    copy.spare = true;
    spares.push(copy.root);
  });
  pi.on("session_shutdown", stopListening);

  let unsaid = false;
  pi.on("session_start", ({ reason }, ctx) => {
    unsaid = reason === "startup" || reason === "reload";
    const renamed = namesakes(pi, commands).flatMap(({ ours, name }) => (ours && !commands.has(name) ? [name] : []));
    if (renamed.length > 0) ctx.ui.addAutocompleteProvider((provider) => withPlainNames(provider, renamed));
  });

  // This event follows every package's `session_start`, where they too may add tools.
  pi.on("resources_discover", (_event, ctx) => {
    if (!unsaid) return;
    const clashes = [
      ...namesakes(pi, commands)
        .filter(({ ours }) => !ours)
        .map(({ name, sourceInfo }) => ({ sourceInfo, text: `/${plainName(name)} (its own is now /${name})` })),
      ...pi
        .getCommands()
        .filter(({ name, source }) => source === "prompt" && commands.has(name))
        .map(({ name, sourceInfo }) => ({ sourceInfo, text: `a /${name} prompt (hidden until it is renamed)` })),
      ...pi
        .getAllTools()
        .filter(({ name, description }) => tools.has(name) && tools.get(name) !== description)
        .map(({ name, sourceInfo }) => ({ sourceInfo, text: `a ${name} tool (used instead of statecraft's)` })),
    ];
    const lines = [...new Set(clashes.map(({ sourceInfo }) => packageName(sourceInfo)))].map((owner) => {
      const owned = clashes.filter(({ sourceInfo }) => packageName(sourceInfo) === owner).map(({ text }) => text);
      return `${owner} also has ${owned.join(", ")}.`;
    });
    for (const root of spares) lines.push(`pi-statecraft is installed twice: ${packageRoot} runs, ${root} does not.`);
    if (lines.length === 0) return;
    notify(
      ctx,
      `${lines.join("\n")}\nstatecraft's commands work as usual. \`pi config\` turns a package off.`,
      "warning",
    );
  });
}
