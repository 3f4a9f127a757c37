// Runs the module that lib.rs compiles to: node run.mjs FILE.wasm
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

const module = new WebAssembly.Module(readFileSync(process.argv[2]));
assert.deepEqual(WebAssembly.Module.imports(module), []);
const { exports } = new WebAssembly.Instance(module);

assert.equal(exports.lock(), 6);
assert.equal(exports.ladder(), 4);
assert.equal(exports.tiles(), 31);
assert.equal(exports.tiles_with_tables(), 31);
assert.equal(exports.grid(), 7);
assert.equal(exports.graph(), 12);
assert.equal(exports.character(), 5);
// All but a few of the lock's 10,000 codes are expanded.
assert.equal(exports.slices(1000), 10);
assert.equal(exports.refuses_a_time_limit(), 1);
console.log("Every search gave its answer, with no imports.");
