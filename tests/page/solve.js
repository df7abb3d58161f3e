// Solves the boards on standard input, a JSON list, for tests/browser/test_solver.py to check.

import { readFileSync } from "node:fs";
import { Board } from "../../client_web/core/game/board.js";
import { stages } from "../../client_web/solo/solver.js";

const boards = JSON.parse(readFileSync(0, "utf8"));
console.log(JSON.stringify(boards.map((text) => [...stages(new Board(text))])));
