import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { en } from "../../client_web/words/en.js";
import { clock, speak, t } from "../../client_web/words/words.js";
import "../../client_web/words/zh.js";

test("every error code and close code has a sentence", () => {
  const protocol = readFileSync(new URL("../../docs/protocol.md", import.meta.url), "utf8");
  const table = protocol.split("| `code` |")[1].split("\n\n")[0];
  const codes = [...table.matchAll(/^\| `(\w+)` \|/gm)].map((match) => `error.${match[1]}`);
  assert.ok(codes.length >= 16);
  const closes = ["trouble.1012", "trouble.1013", "closed.1008", "closed.1009", "closed.4001"];
  assert.deepEqual(
    [...codes, ...closes, "error.kicked"].filter((key) => !en[key]),
    [],
  );
});

test("both languages have the same blanks to fill, in every part of the page", async () => {
  const folder = new URL("../../client_web/", import.meta.url);
  for (const part of readdirSync(folder).filter((name) =>
    existsSync(new URL(`${name}/words.js`, folder)),
  )) {
    const url = new URL(`${part}/words.js`, folder);
    await import(url);
    const keys = [...readFileSync(url, "utf8").matchAll(/^ {2}"?([\w.]+)"?:/gm)].map(
      (match) => match[1],
    );
    for (const key of part === "words" ? Object.keys(en) : keys) {
      const [english, chinese] = ["en", "zh"].map((language) => {
        speak(language);
        const text = t(key, new Proxy({}, { get: (_, name) => `{${name}}` }));
        assert.ok(text, `${key} in ${language}`);
        return new Set(text.match(/{\w+}/g));
      });
      assert.deepEqual(chinese, english, key);
    }
  }
});

test("the clock cuts and never rounds up", () => {
  assert.deepEqual([clock(7259), clock(59_999, 1), clock(67_009)], ["7.25", "59.9", "1:07.00"]);
});
