// `npm run bench [-- suite...]` runs the suites in bench/suites, each of which default-exports an async function.
import { readdirSync } from "node:fs"
import { cpus } from "node:os"
import { cleanUp } from "./support/processes.mjs"
import { missedTargets } from "./support/report.mjs"

const known = readdirSync(new URL("suites", import.meta.url)).map((file) => file.replace(/\.mjs$/, ""))
const chosen = process.argv.length > 2 ? process.argv.slice(2) : known
const unknown = chosen.find((name) => !known.includes(name))
if (unknown) {
  console.error(`There is no suite named ${unknown}. The suites are: ${known.join(", ")}.`)
  process.exit(2)
}

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}`)
process.on("exit", cleanUp).on("SIGINT", () => process.exit(130))
for (const name of chosen) {
  console.log(`\n# ${name}`)
  await (await import(`./suites/${name}.mjs`)).default()
  cleanUp()
}
console.log(
  missedTargets.length === 0 ? "\nEvery measured target holds." : `\nMissed:\n  ${missedTargets.join("\n  ")}`
)
process.exit(missedTargets.length === 0 ? 0 : 1)
