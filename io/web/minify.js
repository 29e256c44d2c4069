// node minify.js FROM TO: copies a folder's modules, made small. Their comments are in the package's types.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { minifySync } from "vite";

const [from, to] = process.argv.slice(2);
for (const name of readdirSync(from)) {
  const { code, errors } = minifySync(name, readFileSync(join(from, name), "utf8"), {
    module: true,
    mangle: { keepNames: { class: true, function: false } },
  });
  if (errors.length > 0) throw new Error(errors[0].message);
  writeFileSync(join(to, name), code);
}
