// The library's driver inside Pyodide: node pyodide.mjs PYODIDE_FOLDER CHECKOUT
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [folder, checkout] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${folder}/pyodide.mjs`));
const pyodide = await loadPyodide();
pyodide.mountNodeFS("/checkout", checkout);
pyodide.globals.set("requests", readFileSync(0, "utf8"));
console.log(pyodide.runPython(`
import json, runpy, sys
sys.dont_write_bytecode = True
answer = runpy.run_path("/checkout/spec/drivers/library.py")["answer"]
"\\n".join(json.dumps(answer(json.loads(line))) for line in requests.splitlines())
`));
