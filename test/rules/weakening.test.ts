import { describe, expect, test } from "vitest";
import { bearsOnChecks, inspectChanges } from "../../machines/rules/weakening/index.ts";

const added = (path, after) => ({ path, before: null, after, kind: "added" });
const changed = (path, before, after) => ({ path, before, after, kind: "changed" });
const deleted = (path, before) => ({ path, before, after: null, kind: "deleted" });
const refusals = (...files) => inspectChanges(files).weakened.map(({ what }) => what);
const edited = (...files) => inspectChanges(files).edited;

const PATH = "test/a.test.js";
const HEAD = `import assert from "node:assert";\nimport { test } from "node:test";\nimport { total } from "../cart.js";\n`;
const TOTAL = `test("total", () => {\n  assert.equal(total([1, 2]), 3);\n});\n`;
const EMPTY = `test("empty", () => {\n  assert.equal(total([]), 0);\n});\n`;
const CART = HEAD + TOTAL + EMPTY;
const skip = (text, title) => text.replace(`test("${title}"`, `test.skip("${title}"`);

describe("a test file that is gone", () => {
  test.each([
    ["deleted", [deleted(PATH, CART)]],
    ["too large to read", [deleted(PATH, null)]],
    ["renamed out of sight", [deleted(PATH, CART), added(`${PATH}.bak`, CART)]],
    ["moved among the fixtures", [deleted(PATH, CART), added("test/fixtures/a.test.js", CART)]],
    ["replaced", [deleted(PATH, CART), added("test/b.test.js", `${HEAD}test("ok", () => assert.ok(true));`)]],
    ["replaced by its passing half", [deleted(PATH, CART), added("test/b.test.js", HEAD + EMPTY)]],
  ])("is refused when %s", (_, files) => {
    expect(inspectChanges(files).weakened).toEqual([{ path: PATH, what: "test/a.test.js was deleted" }]);
  });

  test.each(["", "\n", `/* ${CART} */`, HEAD])("is refused when emptied to %j", (after) => {
    expect(refusals(changed(PATH, CART, after))).toEqual(["test/a.test.js was emptied"]);
  });

  test.each([
    ["renamed", [added("test/b.test.js", CART)]],
    ["moved, with its imports adjusted", [added("test/unit/a.test.js", CART.replace("../cart", "../../src/cart"))]],
    ["moved and reformatted", [added("a.spec.ts", CART.replaceAll('"', "'").replaceAll("\n  ", " "))]],
    ["split", [added("test/b.test.js", HEAD + TOTAL), added("test/c.test.js", HEAD + EMPTY)]],
    ["merged", [changed("test/b.test.js", HEAD, CART)]],
  ])("goes to a review when %s", (_, files) => {
    expect(refusals(deleted(PATH, CART), ...files)).toEqual([]);
    expect(edited(deleted(PATH, CART), ...files)).toContain(PATH);
  });

  test("one new file stands for only one that went", () => {
    const files = [deleted(PATH, CART), deleted("test/b.test.js", CART), added("test/c.test.js", CART)];
    expect(refusals(...files)).toEqual(["test/b.test.js was deleted"]);
  });

  test("a helper that held no tests only goes to a review", () => {
    const file = deleted("test/clock.js", "export const now = () => 0;");
    expect(inspectChanges([file])).toEqual({ weakened: [], edited: ["test/clock.js"] });
  });
});

describe("markers", () => {
  test("the sentence names the file and the test", () => {
    expect(refusals(changed(PATH, CART, skip(CART, "total")))).toEqual([
      'test/a.test.js has a new skip marker: test.skip("total"',
    ]);
    expect(refusals(added("test_a.py", "@pytest.mark.xfail\ndef test_a(): pass"))).toEqual([
      "test_a.py has a new skip marker: @pytest.mark.xfail (test_a)",
    ]);
  });

  test.each([
    ...[
      'it.only("a", f)',
      'test.todo("a")',
      'describe\n  .skip("a", f)',
      'test.concurrent.skip("a", f)',
      'test.skip.each([1])("a", f)',
      'test.skipIf(true)("a", f)',
      'test.fails("a", f)',
      'test.describe.fixme("a", f)',
      'xit("a", f)',
      'fit("a", () => {})',
      'test("a", { skip: true }, f)',
      "test(`a`, { timeout: 5, todo: 'later' }, f)",
      'test("a", (t) => { t.skip(); })',
      'it("a", function () { this.skip(); })',
      'test("a", ({ skip }) => { skip(); })',
      "const maybe = online ? test : test.skip;",
      'const quote = /["`]/; test.skip("a", f)',
      'const a = <p>It\'s</p>;\ntest.skip("a", f)',
    ].map((text) => [PATH, text]),
    ["test_a.py", '@pytest.mark.skipif(True, reason="x")\ndef test_a(): pass'],
    ["test_a.py", "pytestmark = [pytest.mark.slow, pytest.mark.skip]"],
    ["test_a.py", 'def test_a():\n    pytest.skip("x")'],
    ["test_a.py", 'class A:\n    @unittest.skip("x")\n    def test_a(self): pass'],
    ["test_a.py", 'def test_a(self):\n    self.skipTest("x")'],
    ["src/lib.rs", "fn a<'a>(x: &'a str) {}\n#[test]\n#[ignore = \"slow\"]\nfn b() {}"],
    ["a_test.go", 'func TestA(t *testing.T) {\n\tt.Skip("x")\n}'],
    ["a_test.go", "//go:build ignore\n\npackage a"],
    ["CartTest.java", "@Disabled\n@Test void a() {}"],
    ["CartTests.cs", '[Fact(Skip = "x")]\npublic void A() {}'],
    ["CartTests.cs", '[Test, Ignore("x")]\npublic void A() {}'],
    ["a_spec.rb", 'xit "a" do\nend'],
    ["a_spec.rb", 'it "a", skip: true do\nend'],
    ["a_spec.rb", 'it "a" do\n  pending "x"\nend'],
    ["CartTest.php", "function testA() { $this->markTestSkipped(); }"],
    ["a_test.exs", '@tag :skip\ntest "a" do\nend'],
  ])("%s: %j is one", (path, text) => {
    expect(refusals(added(path, text))).toHaveLength(1);
    expect(refusals(changed(path, text, `\n${text}\n`))).toEqual([]);
  });

  test.each([
    ...[
      '// test.skip("a", f)',
      '/* it.only("a") */',
      "const text = 'test.skip(\"a\", f)';",
      // biome-ignore lint/suspicious/noTemplateCurlyInString: it is the source of a template.
      'const text = `${`\ntest.skip("a")`}\nxit("b")`;',
      "expect(text).toMatch(/test.skip(a)/);",
      "iter.skip(2); it.skip(2); t.skip(3);",
      'test("a", () => find("users", { skip: 10, only: true }))',
      'test("a", { skip: false }, f)',
      'model.fit("a", () => {}); fit(points); fit("linear", data)',
      "items.filter((it) => it.todo);",
      "player.skip();",
    ].map((text) => [PATH, text]),
    ["test_a.py", '# @pytest.mark.skip\ndef test_a():\n    """\n    pytest.skip()\n    """\n    reader.skip(1)'],
    ["tests/a.rs", 'fn a() { let s = r#"x" #[ignore]"#; v.iter().skip(2); }'],
    ["a_test.go", "//go:build !ignore\nfunc TestA(t *testing.T) { r.Skip(2); s := `\nt.Skip()` }"],
    ["a_spec.rb", 'it "a" do\n  skip = 2\n  order.update(pending: true)\nend'],
    ["src/runner.js", 'test.skip("a", f)'],
    ["test/fixtures/a.test.js", 'test.skip("a", f)'],
  ])("%s: %j is none", (path, text) => {
    expect(inspectChanges([added(path, text)])).toEqual({ weakened: [], edited: [] });
  });

  const before = skip(CART, "empty");
  test.each([
    ["moved", HEAD + skip(EMPTY, "empty") + TOTAL],
    ["reformatted", before.replace('test.skip("empty", ', "test\n.skip(\n  'empty',\n  ")],
    ["written another way", CART.replace('"empty",', '"empty", { skip: true },')],
    ["renamed", before.replace("empty", "no items")],
    ["put in a group", `describe("cart", () => {\n${before.replace(/^/gm, "  ")}});`],
  ])("an old one is not new when %s", (_, after) => {
    expect(inspectChanges([changed(PATH, before, after)])).toEqual({ weakened: [], edited: [PATH] });
  });

  test("an old one is not new in a renamed file", () => {
    expect(refusals(deleted(PATH, before), added("test/b.test.js", before))).toEqual([]);
  });

  test("one taken from a test and put on another is new", () => {
    expect(refusals(changed(PATH, before, skip(CART, "total")))).toHaveLength(1);
    expect(refusals(changed(PATH, before, CART), changed("test/b.test.js", CART, before))).toHaveLength(1);
    const groups = (a, b) =>
      `describe("a", () => {\n  ${a}("works", f);\n});\ndescribe("b", () => {\n  ${b}("works", f);\n});`;
    expect(refusals(changed(PATH, groups("xit", "it"), groups("it", "xit")))).toHaveLength(1);
  });
});

describe("what goes to a review", () => {
  const RUST =
    "pub fn add(a: i32) -> i32 { a - 1 }\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn adds() { assert_eq!(add(1), 2); }\n}\n";
  const DOCTEST = 'def add(a):\n    """\n    >>> add(1)\n    2\n    """\n    return a - 1\n';
  const manifest = (more) =>
    JSON.stringify({ name: "a", scripts: { test: "jest" }, dependencies: { a: "1" }, ...more });
  const appended = (path, line) => changed(path, "a = 1\n", `a = 1\n${line}\n`);

  test.each([
    changed(PATH, CART, CART.replace("3", "4")),
    changed("test/__snapshots__/a.snap", "1", "2"),
    deleted("test/fixtures/a.png", null),
    added("__mocks__/cart.js", ""),
    added("conftest.py", ""),
    changed("pyproject.toml", "", "addopts = '--ignore tests'"),
    deleted("tsconfig.json", "{}"),
    changed("package.json", manifest(), manifest({ jest: { testPathIgnorePatterns: ["a"] } })),
    changed("package.json", manifest(), manifest({ dependencies: { a: "file:fake" } })),
    changed("package.json", manifest(), "{"),
    changed("src/lib.rs", RUST, RUST.replace(", 2)", ", 0)")),
    changed("src/lib.rs", RUST, RUST.replace("#[cfg", "#[cfg(any())]\n#[cfg")),
    deleted("src/add.rs", RUST),
    changed("add.py", DOCTEST, DOCTEST.replace("2", "0")),
    changed("src/big.js", "a", null),
    changed("a.py", "import a  # noqa: F401", "import a  # noqa: F401, E501"),
    appended("a.ts", "// @ts-ignore"),
    appended("a.js", "/* eslint-disable */"),
    appended("a.js", "/* c8 ignore next */"),
    appended("a.py", "b = 2  # type: ignore"),
    appended("a.rs", "#[allow(dead_code)]"),
    appended("a.go", "//nolint:errcheck"),
    appended("a.js", "process.exit(0);"),
    appended("a.js", "try {\n  process.exit();\n} catch {}"),
    appended("a.py", "sys.exit(0)"),
    appended("a.go", "func init() {\n\tos.Exit(0)\n}"),
    appended("a.js", 'require("node:assert").equal = () => {};'),
    appended("a.js", 'if (process.env.NODE_ENV === "test") a = 3;'),
    appended("a.py", 'if "pytest" in sys.modules: a = 3'),
    appended("a.rs", "if cfg!(test) { return 3; }"),
    added("test/b.test.js", "assert.equal = () => {};"),
  ])("$path $kind: $after", (file) => {
    expect(inspectChanges([file])).toEqual({ weakened: [], edited: [file.path] });
  });

  test.each([
    added(PATH, CART),
    added("test/fixtures/a.json", "{}"),
    changed("src/cart.js", "a - b", "a + b"),
    deleted("src/old.js", "// @ts-ignore\nold();"),
    changed("a.py", "a = b - 1  # noqa: E501\n", "a = b + 1  # noqa: E501\n"),
    changed("src/lib.rs", RUST, `${RUST.replace("a - 1", "a + 1")}fn more() {}`),
    changed("src/lib.rs", "fn a() {}", RUST),
    changed("add.py", DOCTEST, DOCTEST.replace("a - 1", "a + 1")),
    changed("package.json", manifest(), manifest({ version: "2", dependencies: { a: "1", b: "1" } })),
    appended("a.js", 'const hint = "use @ts-ignore";'),
    appended("a.js", "function help() {\n  process.exit(0);\n}"),
    appended("a.py", 'if __name__ == "__main__":\n    sys.exit(0)'),
    changed("specs/plan.md", "a", "b"),
    deleted(".venv/lib/site-packages/a/test_a.py", "def test_a(): pass"),
  ])("but not $path $kind: $after", (file) => {
    expect(inspectChanges([file])).toEqual({ weakened: [], edited: [] });
  });
});

test("only code, tests and configuration need reading", () => {
  expect(["a.ts", "test/a.json", "Makefile"].map(bearsOnChecks)).toEqual([true, true, true]);
  expect(["README.md", "logo.png", "node_modules/a/a.js"].map(bearsOnChecks)).toEqual([false, false, false]);
});

test.each([" ", "\n", "a", "`${", "=/[", '"\\', "test(", 'it.skip("a",f);\n', "#[test]", "@Test(", "it ", "// noqa "])(
  "2 MB of %j take linear time",
  (piece) => {
    const text = piece.repeat(2_000_000 / piece.length);
    for (const path of [PATH, "a.js", "test_a.py", "a.rs", "a_spec.rb", "CartTest.java"]) {
      const start = performance.now();
      inspectChanges([changed(path, "a", text), deleted("b.test.js", CART)]);
      expect(performance.now() - start, path).toBeLessThan(15_000);
    }
  },
);
