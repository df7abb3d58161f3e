// One run: a fresh Redis, a fresh server and the driver, each pinned to its core.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { HOST } from "./game.mjs";

const SERVER_CORE = "0";
const OTHER_CORE = "1"; // for the driver and Redis
const START_LIMIT_MS = 20_000;
const SETTLE_MS = 1000; // between the server's start and the reading of its idle memory

/**
 * @param {import("./targets.mjs").Target} target
 * @param {{ racers: number, seconds: number, signal: AbortSignal }} plan
 * @returns {Promise<import("./driver.mjs").Figures>}
 */
export async function run(target, { racers, seconds, signal }) {
  const folder = await mkdtemp(join(tmpdir(), "tilerace-benchmark-"));
  /** @type {Server[]} The newest first, which is the order in which to stop them. */
  const servers = [];
  try {
    const redisPort = await freePort();
    const redis = ["redis-server", "--bind", HOST, "--port", `${redisPort}`, "--dir", folder];
    servers.unshift(new Server(OTHER_CORE, [...redis, "--save", "", "--appendonly", "no"]));
    await servers[0].listening(redisPort);

    const port = await freePort();
    servers.unshift(new Server(SERVER_CORE, target.command(port, redisPort)));
    await servers[0].listening(port);
    await sleep(SETTLE_MS, null, { signal });

    const driver = [process.execPath, join(import.meta.dirname, "driver.mjs"), target.client];
    const numbers = [port, servers[0].process.pid, racers, seconds].map(String);
    const pinned = ["-c", OTHER_CORE, ...driver, ...numbers];
    return JSON.parse((await promisify(execFile)("taskset", pinned, { signal })).stdout);
  } catch (error) {
    throw new Error(`${target.name} failed. ${error}\n${servers[0]?.output ?? ""}`.trim());
  } finally {
    for (const server of servers) await server.stop();
    await rm(folder, { recursive: true });
  }
}

class Server {
  /** The end of what it has printed. */
  output = "";

  /**
   * @param {string} core
   * @param {string[]} command
   */
  constructor(core, command) {
    this.process = spawn("taskset", ["-c", core, ...command]);
    this.closed = once(this.process, "close");
    for (const stream of [this.process.stdout, this.process.stderr]) {
      stream.on("data", (text) => {
        this.output = (this.output + text).slice(-2000);
      });
    }
  }

  /** @param {number} port */
  async listening(port) {
    const deadline = performance.now() + START_LIMIT_MS;
    while (!(await accepts(port))) {
      if (this.process.exitCode !== null || performance.now() > deadline) {
        throw new Error("A server did not start.");
      }
      await sleep(100);
    }
  }

  async stop() {
    this.process.kill();
    await this.closed;
  }
}

/** @param {number} port */
async function accepts(port) {
  const socket = connect(port, HOST);
  try {
    await once(socket, "connect");
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}

async function freePort() {
  const probe = createServer().listen(0, HOST);
  await once(probe, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (probe.address());
  await once(probe.close(), "close");
  return port;
}
