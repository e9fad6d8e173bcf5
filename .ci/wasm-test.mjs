// Runs a Rust test program that was built for wasm32-unknown-unknown.
// Such a program cannot print. A failed test traps, and the trace names it.
import { readFileSync } from "node:fs";

const module = new WebAssembly.Module(readFileSync(process.argv[2]));

/** @type {Record<string, Record<string, () => never>>} */
const imports = {};
for (const { module: from, name } of WebAssembly.Module.imports(module)) {
  (imports[from] ??= {})[name] = () => {
    throw new Error(`a test called ${name}, which only a web page provides`);
  };
}

Error.stackTraceLimit = 40;
const main = /** @type {(count: number, args: number) => number} */ (
  new WebAssembly.Instance(module, imports).exports.main
);
process.exitCode = main(0, 0);
console.log(`wasm tests ended with status ${process.exitCode}; those that need a clock or threads were skipped`);
