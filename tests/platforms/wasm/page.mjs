// node page.mjs CHROMIUM FOLDER: plays the example page, rewinds it with its key, and lets it play on.
// It leaves screenshot.png in FOLDER.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";

const [chromium, folder] = process.argv.slice(2);
const TYPES = { "/index.html": "text/html", "/guards.js": "text/javascript", "/guards.wasm": "application/wasm" };

const server = http.createServer(({ url }, response) => {
    if (Object.hasOwn(TYPES, url))
        response.writeHead(200, { "Content-Type": TYPES[url] }).end(fs.readFileSync(folder + url));
    else
        response.writeHead(404).end();
});
await once(server.listen(0, "127.0.0.1"), "listening");

// Chromium takes the DevTools protocol on descriptors 3 and 4, and can resolve no name. Its sandbox refuses root.
const profile = fs.mkdtempSync(path.join(os.tmpdir(), "weft-page-"));
const browser = spawn(chromium, ["--headless", "--remote-debugging-pipe", `--user-data-dir=${profile}`,
    "--disable-gpu", "--disable-dev-shm-usage", "--disable-background-networking", "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--window-size=1000,760",
    ...(process.getuid() === 0 ? ["--no-sandbox"] : [])], { stdio: ["ignore", "ignore", "pipe", "pipe", "pipe"] });
let log = "", unread = "", sessionId;
browser.stderr.on("data", (text) => (log += text));
const exited = once(browser, "exit");

const answers = [], problems = [];
let fail;
const failed = new Promise((_, reject) => (fail = reject));
exited.then(() => fail(new Error(`Chromium has exited:\n${log}`)));
failed.catch(() => {});
browser.stdio[4].setEncoding("utf8").on("data", (text) => {
    const messages = (unread + text).split("\0");
    unread = messages.pop();
    for (const message of messages.map((m) => JSON.parse(m))) {
        if (message.method === "Runtime.exceptionThrown")
            fail(new Error(JSON.stringify(message.params)));
        else if (message.method === "Runtime.consoleAPICalled")
            problems.push(message.params.args[0].value);
        else
            answers[message.id]?.(message);
    }
});

async function send(method, params) {
    const id = answers.length, answer = new Promise((resolve) => answers.push(resolve));
    browser.stdio[3].write(JSON.stringify({ id, sessionId, method, params }) + "\0");
    const { result, error } = await Promise.race([answer, failed]);
    assert.ifError(error);
    return result;
}

// Runs in the page. Frames come only on request, one tick apart, so a slow machine sees the same ones.
function controlFrames() {
    const request = requestAnimationFrame;
    let count = 0, give, callback = new Promise((resolve) => (give = resolve));
    window.requestAnimationFrame = (f) => give(f);
    window.playFrames = async (wanted) => {
        const frames = [];
        while (frames.length < wanted) {
            const f = await callback;
            callback = new Promise((resolve) => (give = resolve));
            await new Promise(request);
            f(++count * 1000 / 60 + 1);
            const pixels = document.querySelector("canvas").getContext("2d").getImageData(0, 0, 960, 540).data;
            const picture = new Int32Array(pixels.buffer).reduce((hash, pixel) => Math.imul(hash, 31) + pixel | 0);
            const [, tick, hash] = document.getElementById("status").textContent.match(/tick (\d+), hash (\w+)/);
            frames.push({ tick: Number(tick), hash, picture });
        }
        return frames;
    };
}

async function play(frames) {
    const { result, exceptionDetails } =
        await send("Runtime.evaluate", { expression: `playFrames(${frames})`, awaitPromise: true, returnByValue: true });
    assert.ifError(exceptionDetails);
    return result.value;
}

const key = (type) => send("Input.dispatchKeyEvent", { type, key: "r", code: "KeyR" });

try {
    const { targetId } = await send("Target.createTarget", { url: "about:blank" });
    ({ sessionId } = await send("Target.attachToTarget", { targetId, flatten: true }));
    await send("Runtime.enable");
    await send("Page.enable");
    await send("Page.addScriptToEvaluateOnNewDocument", { source: `(${controlFrames})()` });
    await send("Page.navigate", { url: `http://127.0.0.1:${server.address().port}/index.html` });

    const first = await play(150);
    assert.deepEqual(first.map((f) => f.tick), first.map((_, i) => i + 1));
    assert.ok(new Set(first.map((f) => f.picture)).size > 100, "the guards do not move");
    fs.writeFileSync(`${folder}/screenshot.png`, (await send("Page.captureScreenshot")).data, "base64");

    await key("keyDown");
    assert.deepEqual(await play(149), first.slice(0, 149).reverse(), "a rewound tick is not as it was");
    assert.deepEqual((await play(3)).map((f) => f.tick), [0, 0, 0], "rewinding does not stop at the start");
    await key("keyUp");
    assert.deepEqual(await play(150), first, "the guards do otherwise after a rewind");
    assert.deepEqual(problems, []);
    console.log(`150 ticks played, rewound and replayed alike. The last hash is ${first.at(-1).hash}.`);
} finally {
    browser.kill();
    await exited;
    server.close();
    fs.rmSync(profile, { recursive: true, force: true, maxRetries: 10 });
}
