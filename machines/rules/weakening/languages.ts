const EXTENSIONS = {
  javascript: "js jsx mjs cjs ts tsx mts cts vue svelte astro",
  python: "py pyi",
  rust: "rs",
  go: "go",
  jvm: "java kt kts scala groovy",
  dotnet: "cs fs",
  ruby: "rb",
  elixir: "ex exs",
  php: "php",
  swift: "swift",
  dart: "dart",
  c: "c h cc cpp cxx hpp m mm",
  zig: "zig",
  shell: "sh bash bats",
  css: "css scss less",
};

export type Language = keyof typeof EXTENSIONS;

const BY_EXTENSION = new Map(
  Object.entries(EXTENSIONS).flatMap(([language, extensions]) =>
    extensions.split(" ").map((extension) => [extension, language as Language]),
  ),
);

export function languageOf(path: string): Language | undefined {
  return BY_EXTENSION.get(/\.(\w+)$/.exec(path)?.[1] ?? "");
}
