// The core commands at 10,000 issues, beside the original CLI on the fastest server that it can use: ours.
import { findOriginalCli } from "../support/peers.mjs"
import { bareNode, peakMegabytes, race } from "../support/processes.mjs"
import { figure, judged, printTable } from "../support/report.mjs"
import { rareWord } from "../support/sampleIssues.mjs"
import { coreCommands, localTracker, servedTracker } from "../support/tracker.mjs"

export default async () => {
  const originalCli = findOriginalCli()
  const local = localTracker(10_000)
  const remote = await servedTracker(localTracker(10_000))
  const node = bareNode()
  const [ours, theirs] = [coreCommands(100, rareWord(77)), coreCommands(200, rareWord(77))]

  for (const mode of [["--json"], []]) {
    const rows = Object.keys(ours).map((name) => {
      const words = (round) => [...ours[name](round + (mode.length ? 0 : 40)), ...mode]
      const times = race({
        node,
        embedded: (round) => local.chaotic(...words(round)),
        remote: (round) => remote.chaotic(...words(round)),
        original:
          originalCli &&
          ((round) => ({ ...remote, argv: [originalCli, ...theirs[name](round + (mode.length ? 0 : 40)), ...mode] }))
      })
      const faster = (backing) =>
        times.original ? judged(`${name}, ${backing}`, times.original / times[backing], "×", { atLeast: 3 }) : "-"
      const peak = Math.max(peakMegabytes(local.chaotic(...words(30))), peakMegabytes(remote.chaotic(...words(30))))
      return {
        Command: name,
        Embedded: figure(times.embedded, " ms"),
        Remote: figure(times.remote, " ms"),
        Original: times.original ? figure(times.original, " ms") : "-",
        "Faster, embedded": faster("embedded"),
        "Faster, remote": faster("remote"),
        "Embedded over bare node": figure(times.embedded / times.node, "×"),
        "Peak memory": judged(`${name}, memory`, peak, " MB", { atMost: 90 })
      }
    })
    printTable(`Core commands, ${mode.length ? "with --json" : "as text"}`, rows)
  }
}
