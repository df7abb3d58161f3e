import assert from "node:assert/strict";
import { test } from "node:test";
import { Server } from "./support.js";

test("after a failure no socket is opened until the server answers over HTTP", async (t) => {
  const server = new Server(t);
  server.admit();
  server.http = null;
  server.drop();
  await server.pass(3000);
  assert.equal(server.sockets.length, 1);
  server.http = {};
  server.client.wake();
  await server.pass(50);
  assert.equal(server.sockets.length, 2);
});

for (const [http, failures, trouble] of [
  [null, 1, "unreachable"],
  [{ allowed: false }, 1, "wrongHost"],
  [{ allowed: true }, 1, "1006"],
  [{ allowed: true }, 2, "noWebsockets"],
]) {
  test(`${failures} failed to open and HTTP says ${JSON.stringify(http)}: ${trouble}`, async (t) => {
    const server = new Server(t);
    server.http = http;
    for (let failure = 0; failure < failures; failure++) {
      server.drop();
      await server.pass(500);
    }
    assert.equal(server.client.trouble, trouble);
  });
}

test("a proxy that has passed a socket before is not blamed", async (t) => {
  const server = new Server(t);
  server.admit();
  for (let failure = 0; failure < 3; failure++) {
    server.drop();
    await server.pass(1000);
  }
  assert.equal(server.client.trouble, "1006");
});

test("a client that closes while it polls opens no socket", async (t) => {
  const server = new Server(t);
  server.drop();
  server.client.wake();
  server.client.close();
  await server.pass(1000);
  assert.equal(server.sockets.length, 1);
});
