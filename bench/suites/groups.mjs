// Every command group as whole processes: at each size, through our server, and beside the original CLI on that server.
import { findOriginalCli } from "../support/peers.mjs"
import { bareNode, race, succeeds } from "../support/processes.mjs"
import { figure, judged, printTable } from "../support/report.mjs"
import { busyTracker, copyOf, servedTracker } from "../support/tracker.mjs"
import { sizes, workloads } from "../support/workloads.mjs"

/** These have no target: one returns some 850 issues, and the other checks the whole store. */
const longWork = ["epic list --json", "doctor"]

export default async () => {
  const originalCli = findOriginalCli()
  const node = bareNode()
  const [small, medium, large] = sizes.map(busyTracker)
  const remote = await servedTracker(copyOf(large))

  const rows = workloads.map(({ name, isCore, at }) => {
    const through = (tracker) => (round) => tracker.chaotic(...at(round).words)
    const original = (round) => ({ ...remote, argv: [originalCli, ...at(101 + round).words] })
    const times = race(
      {
        node,
        small: through(small),
        medium: through(medium),
        large: through(large),
        remote: through(remote),
        // It lacks some of our commands and flags.
        original: originalCli && succeeds(original(-1)) && original
      },
      { rounds: isCore ? 21 : 7 }
    )
    const target = longWork.includes(name) ? {} : { atMost: 4 }
    const overNode = (which) => judged(`${name}, ${which}`, times[which] / times.node, "×", target)
    return {
      Command: name,
      "100 issues": overNode("small"),
      "10,000": overNode("medium"),
      "100,000": overNode("large"),
      "100,000, remote": overNode("remote"),
      Growth: judged(`${name}, growth`, times.large / times.small, "×", isCore ? { atMost: 1.25 } : {}),
      "Faster than the original, remote": times.original ? figure(times.original / times.remote, "×") : "-",
      "Bare node": figure(times.node, " ms")
    }
  })
  printTable("Commands, over bare node", rows)
}
