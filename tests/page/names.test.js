import assert from "node:assert/strict";
import { test } from "node:test";
import { tellApart, withOwnSeats } from "../../client_web/core/game/racers.js";
import { fullName, resultOf, tagsOf } from "../../client_web/words/sentences.js";
import { racer, racing, Server, vectors } from "./support.js";
import "../../client_web/words/en.js";

test("racers are named as the server names them in its files", () => {
  for (const { racers, labels } of vectors("names")) {
    const [live, ghosts] = [false, true].map((kind) =>
      racers.filter(({ ghost }) => ghost === kind),
    );
    const everyone = [...live, ...withOwnSeats(ghosts)];
    tellApart(everyone);
    assert.deepEqual(everyone.map(fullName), labels);
  }
});

const names = (racers) => racers.map(({ name }) => name);

test("a person has one name on every card, wherever their namesake is listed", (t) => {
  const server = new Server(t);
  const named = (seat, name) => racer(seat, { name });
  const room = (first) => {
    const racers = [named(0, first), named(1, "Bo"), named(2, "Cy")];
    return racing({ phase: "finished", racers, match: { racers: [racers[0], named(3, "Ana")] } });
  };
  const client = server.admit(room("Ana"));
  const races = [
    { seat: 0, winner: "Ana", ghost: false },
    { seat: 5, winner: "Cy", ghost: false },
    { seat: 0, winner: "Bo", ghost: true },
    { seat: null, winner: null, ghost: false },
  ];
  server.send({ type: "score", racers: [named(0, "Ana"), named(4, "Bo")], races });
  const cards = () =>
    [client.room.racers, client.room.match.racers, client.score.racers, client.score.winners].map(
      names,
    );
  assert.deepEqual(cards(), [
    ["Ana #1", "Bo #2", "Cy #3"],
    ["Ana #1", "Ana #4"],
    ["Ana #1", "Bo #5"],
    ["Ana #1", "Cy #6", "Bo"],
  ]);
  server.send(room("Di"));
  assert.deepEqual(
    cards().map(([first]) => first),
    ["Di", "Di", "Di", "Di"],
  );
  assert.equal(client.room.match.racers[1].name, "Ana");
});

test("two ghosts of one name are told apart, but not a racer and their own ghost", (t) => {
  const [ghosts, racers] = [[0, 1], [0]].map((seats) =>
    seats.map((seat) => racer(seat, { name: "Bo" })),
  );
  const client = new Server(t).admit(racing({ ghosts, racers }));
  assert.deepEqual(client.contenders().map(fullName), ["Bo #1 (ghost)", "Bo #2 (ghost)", "Bo"]);
});

test("tags say what a racer is, whether they had help, and where they are", () => {
  const racers = [
    {},
    { bot: true, connected: false },
    { ghost: true, bot: true, helped: true },
    { left: true, removed: true },
  ];
  assert.deepEqual(
    racers.map((each) => tagsOf(each)),
    ["", "bot · away", "ghost · helped", "removed"],
  );
});

test("a racer with no time is said to have given up, or else only not to have finished", () => {
  const results = ["gave_up", "out_of_time", null, undefined].map((dnf_reason) =>
    resultOf({ time_ms: null, dnf_reason }),
  );
  assert.deepEqual(results, ["Gave up", "Unfinished", "DNF", "DNF"]);
});
