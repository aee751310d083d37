import { expect, test } from "vitest";
import { packageRoot } from "../../persistence/resources.ts";
import { call, say } from "../../scripts/scripted/script.ts";
import { startCli } from "../support/cli.ts";

test("the real CLI offers the prompts and skills, and expands each with the user's words", async () => {
  const pi = await startCli();
  pi.script.otherwise = say("Done.");
  const rpc = pi.rpc();
  const { commands } = (await rpc.send({ type: "get_commands" })).data;
  expect(commands.map(({ name, source }) => `${source} ${name}`)).toEqual(
    expect.arrayContaining(["prompt commit", "prompt srs", "skill skill:tdd", "skill skill:release-governance"]),
  );
  const expanded = async (text) => {
    rpc.events.length = 0;
    await rpc.type(text);
    await rpc.waitFor(({ type }) => type === "agent_settled");
    return pi.requests.at(-1).last;
  };
  expect(await expanded("/commit don't add $1 or $HOME")).toContain("<instructions>\ndon't add $1 or $HOME\n<");
  expect(await expanded("/commit")).toMatch(/^Commit .*<instructions>\nNone\.\n</s);
  expect(await expanded("/srs a 図書館 kiosk")).toContain("<description>\na 図書館 kiosk\n<");
  expect(await expanded("/srs")).toContain("<description>\nNone given.");
  expect(await expanded("/skill:tdd a parser")).toMatch(/^<skill name="tdd".*<\/skill>\s+a parser$/s);
  expect(await expanded("/skill:release-governance")).toMatch(/^<skill name="release-governance"/);
  expect(rpc.notices()).toEqual([]);
});

test("a skill costs a short listing until the model reads it from where the listing says", async () => {
  const listed = (system, name) =>
    new RegExp(`<skill>\\s*<name>${name}<.*?<location>(.*?)<.*?</skill>`, "s").exec(system);
  const load = (name) => (request) => call("read", { path: listed(request.system, name)[1] });
  const pi = await startCli({ script: [load("tdd"), load("release-governance"), say("Done.")] });
  await pi.run("-p", "Go");
  for (const [index, name] of ["tdd", "release-governance"].entries()) {
    expect(listed(pi.requests[0].system, name)[0].replace(packageRoot, "").length).toBeLessThan(260);
    expect(pi.requests[index + 1].last).toContain(`name: ${name}\n`);
  }
});
