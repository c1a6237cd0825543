// node suite.mjs PROGRAM SUITE [TEST]: runs a suite of suites.c, or one of its tests.
//
// Check gives each test a process. Here each gets a new instance of the program, so that no test sees another's
// memory, and a trap fails only its own.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";

const [program, suite, only] = process.argv.slice(2);
const instantiate = createRequire(import.meta.url)(path.resolve(program));
const compiled = new WebAssembly.Module(fs.readFileSync(program.replace(/\.js$/, ".wasm")));
const folder = process.cwd();

// An instance that exits would close this process's standard streams.
async function passes(n) {
    const instantiateWasm = (imports, receive) => receive(new WebAssembly.Instance(compiled, imports), compiled);
    const instance = await instantiate({ instantiateWasm, noExitRuntime: true });
    try {
        return instance.callMain([suite, String(n)]) === 0;
    } catch (error) {
        console.log(error);
        return false;
    } finally {
        process.chdir(folder);
    }
}

// The program writes straight to descriptor 1, so only another process can catch its list.
const lister = "require(process.argv[1])().then((instance) => instance.callMain([process.argv[2]]))";
const list = execFileSync(process.execPath, ["-e", lister, path.resolve(program), suite], { encoding: "utf8" });
const runs = list.trimEnd().split("\n");

const leftOut = new Map();
for (const line of fs.readFileSync(new URL("left_out.txt", import.meta.url), "utf8").split("\n")) {
    const [, itsSuite, test, reason] = line.match(/^(\w+)\.([\w ]+): (.+)/) ?? [];
    if (itsSuite === suite)
        leftOut.set(test, reason);
}

const names = runs.map((line) => line.split(" ")[0]);
for (const [test, reason] of leftOut) {
    if (!names.includes(test) && !runs.includes(test))
        throw new Error(`left_out.txt names ${test}, which ${suite} does not have`);
    console.log(`Left out: ${test}: ${reason}`);
}

let ran = 0, failed = 0;
for (const [n, name] of names.entries()) {
    if (only ? name !== only : leftOut.has(name) || leftOut.has(runs[n]))
        continue;
    console.log(runs[n]); // A run that hangs is then the last line.
    ran++;
    if (!(await passes(n))) {
        failed++;
        console.log(`FAILED: ${runs[n]}`);
    }
}
console.log(`${suite}: ${ran - failed} of ${ran} runs passed.`);
process.exitCode = ran > 0 && !failed ? 0 : 1;
