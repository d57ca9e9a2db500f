// Typesets [[tex, displayMode], ...] from standard input. Run in the toolchain folder.
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { json } from "node:stream/consumers";

const katex = createRequire(resolve("package.json"))("katex");
const formulas = await json(process.stdin);
const html = formulas.map(([tex, displayMode]) => katex.renderToString(tex, { displayMode }));
process.stdout.write(JSON.stringify(html));
