import { scriptedModel } from "../../../scripts/scripted/script.ts";

// A Pi extension: a provider with two models whose OAuth server and API are both the test's, on loopback.
export default function register(pi) {
  async function token(grant) {
    const response = await fetch(process.env.TOKEN_URL, { method: "POST", body: grant });
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  }
  pi.registerProvider("club", {
    baseUrl: process.env.MODEL_URL,
    api: "openai-completions",
    models: ["club-small", "club-large"].map((id) => ({ ...scriptedModel(), id })),
    oauth: {
      name: "Club",
      async login(user) {
        await user.onSelect({ message: "Which region?", options: ["North", "South"].map((id) => ({ id, label: id })) });
        user.onDeviceCode({ userCode: "WXYZ", verificationUri: process.env.TOKEN_URL });
        return token(await user.onPrompt({ message: "Paste the code" }));
      },
      refreshToken: ({ refresh }) => token(refresh),
      getApiKey: ({ access }) => access,
    },
  });
}
