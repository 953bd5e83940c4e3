// Importing a beads file: at two sizes, again with nothing changed, and beside beads itself.
import { once } from "node:events"
import { statSync } from "node:fs"
import { findBeads, newBeadsProject } from "../support/beads.mjs"
import { sampleFile } from "../support/beadsFile.mjs"
import { peakMegabytes, run, start } from "../support/processes.mjs"
import { figure, judged, printTable } from "../support/report.mjs"
import { localTracker } from "../support/tracker.mjs"

const sizes = [10_000, 100_000]

/** beads is stopped once it has taken this many times as long as we did. */
const patience = 11

const timed = async (action) => {
  const began = performance.now()
  const result = await action()
  return { result, seconds: (performance.now() - began) / 1000 }
}

const importWithBeads = async (bd, file, limitSeconds) => {
  const place = newBeadsProject(bd)
  const child = start({ ...place, argv: [bd, "import", file] })
  child.stdout.resume()
  child.stderr.resume()
  const deadline = setTimeout(() => child.kill("SIGKILL"), limitSeconds * 1000)
  const { result, seconds } = await timed(() => once(child, "exit"))
  clearTimeout(deadline)
  if (result[0] !== 0 && !child.killed) throw new Error(`bd import exited with ${result}`)
  return { seconds, atLeast: child.killed ? "over " : "" }
}

export default async () => {
  const bd = findBeads()
  const rows = []
  let previous
  for (const count of sizes) {
    const file = sampleFile(count)
    const tracker = localTracker(0)
    const importing = tracker.chaotic("import", file, "--json")
    const { result: megabytes, seconds } = await timed(() => peakMegabytes(importing))
    const again = await timed(() => JSON.parse(run(importing)))
    if (again.result.unchanged !== count) throw new Error(`${again.result.unchanged} of ${count} issues were imported`)
    const exported = await timed(() => run(tracker.chaotic("export", "-o", "export.jsonl")))
    const beads = bd && (await importWithBeads(bd, file, seconds * patience))
    const what = `import of ${count} issues`
    rows.push({
      Issues: count,
      File: figure(statSync(file).size / 1e6, " MB"),
      Import: figure(seconds, " s"),
      "Peak memory": judged(`memory of ${what}`, megabytes, " MB", { atMost: 400 }),
      "Over a tenth": previous ? judged(`growth of ${what}`, seconds / previous, "×", { atMost: 12 }) : "-",
      Again: figure(again.seconds, " s"),
      Export: figure(exported.seconds, " s"),
      beads: beads ? beads.atLeast + figure(beads.seconds, " s") : "-",
      "Faster by": beads
        ? beads.atLeast + judged(`${what}, against beads`, beads.seconds / seconds, "×", { atLeast: 10 })
        : "-"
    })
    previous = seconds
  }
  printTable("Importing beads' JSON lines", rows)
}
