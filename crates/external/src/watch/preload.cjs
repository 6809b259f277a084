// Node loads this as it starts. It notes each file that the engine opens, for kriegbench.
"use strict";
const fs = require("fs");
const modules = require("module");
const path = require("path");
const { fileURLToPath } = require("url");

const TRACE = path.join(__dirname, "opened");
const WRITES = fs.constants.O_WRONLY | fs.constants.O_CREAT | fs.constants.O_APPEND;
const MAX_PATHS = 20000;
const seen = new Set(fs.readFileSync(TRACE, "utf8").split("\n")).add(`w${TRACE}`);

function note(mark, file) {
  try {
    if (typeof file === "number" || seen.size > MAX_PATHS) return;
    const line = mark + path.resolve(String(file).startsWith("file:") ? fileURLToPath(file) : String(file));
    if (seen.has(line)) return;
    seen.add(line);
    fs.appendFileSync(TRACE, `${line}\n`);
  } catch {
    // An error here would be thrown in the engine.
  }
}

/** Lets `watch` see the arguments of each call of these functions, and of their synchronous twins. */
function before(owner, names, watch) {
  for (const name of names.flatMap((name) => [name, `${name}Sync`]).filter((name) => owner[name])) {
    owner[name] = new Proxy(owner[name], {
      apply(target, self, values) {
        watch(...values);
        return Reflect.apply(target, self, values);
      },
    });
  }
}

const writes = (flags) => (typeof flags === "string" ? /[wa]/.test(flags) : flags & WRITES);
for (const owner of [fs, fs.promises]) {
  before(owner, ["readFile"], (file) => note("r", file));
  before(owner, ["writeFile", "appendFile"], (file) => note("w", file));
  before(owner, ["rename", "copyFile"], (_, file) => note("w", file));
  before(owner, ["open"], (file, flags) => note(writes(flags) ? "w" : "r", file));
}
before(process, ["dlopen"], (_, file) => note("r", file));
modules.syncBuiltinESMExports();

// Newer versions of Node read ES modules without the functions above.
modules.registerHooks?.({
  load(url, context, next) {
    if (url.startsWith("file:")) note("r", url);
    return next(url, context);
  },
});
