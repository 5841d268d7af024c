// Turns each TypeScript file into JavaScript. Types are not checked, so no @types are needed.

const fs = require("fs");
const path = require("path");

const [tsc, out] = process.argv.slice(2);
const homes = ["../lib/typescript.js", "../node_modules/typescript/lib/typescript.js"];
const ts = require(homes.map((each) => path.join(path.dirname(tsc), each)).find(fs.existsSync));

const manifest = fs.existsSync("package.json") ? fs.readFileSync("package.json", "utf8") : "";
const isModule = /"type"\s*:\s*"module"/.test(manifest);
const compilerOptions = {
  target: "es2021",
  module: isModule ? "es2022" : "commonjs",
  esModuleInterop: true,
  inlineSourceMap: true,
};
const host = { getCanonicalFileName: String, getCurrentDirectory: () => ".", getNewLine: () => "\n" };

function translate(fileName) {
  const options = { fileName, compilerOptions, reportDiagnostics: true };
  const made = ts.transpileModule(fs.readFileSync(fileName, "utf8"), options);
  if (made.diagnostics.length) {
    console.error(ts.formatDiagnostics(made.diagnostics, host));
    process.exitCode = 1;
  }
  fs.writeFileSync(path.join(out, fileName.replace(/\.ts$/i, ".js")), made.outputText);
}

function isTranslated(name) {
  return name.endsWith(".js") && fs.existsSync(name.replace(/js$/, "ts"));
}

function walk(folder) {
  fs.mkdirSync(path.join(out, folder), { recursive: true });
  for (const each of fs.readdirSync(folder, { withFileTypes: true })) {
    const name = path.join(folder, each.name);
    if (each.name === "node_modules" || /\.d\.ts$/i.test(name)) continue;
    if (each.isDirectory()) walk(name);
    else if (/\.ts$/i.test(name)) translate(name);
    else if (/\.([cm]?js|json)$/.test(name) && !isTranslated(name)) {
      fs.writeFileSync(path.join(out, name), fs.readFileSync(name));
    }
  }
}

walk(".");
