// What an agent does between two jobs, at 10,000 issues, beside the core commands.
import { race } from "../support/processes.mjs"
import { figure, judged, printTable } from "../support/report.mjs"
import { coreCommands, localTracker, servedTracker } from "../support/tracker.mjs"

/** How much slower than its nearest core command still counts as being as fast. */
const asFast = 1.15

const besideCoreCommands = (backing, tracker) => {
  const core = coreCommands(100)
  return [
    [["issue", "next"], "start"],
    [["prime"], "ready"]
  ].map(([words, nearest]) => {
    const times = race({ own: tracker.chaotic(...words), core: (round) => tracker.chaotic(...core[nearest](round)) })
    return {
      Command: `${words.join(" ")}, ${backing}`,
      Time: figure(times.own, " ms"),
      Beside: `issue ${nearest}`,
      Ratio: judged(`${words.join(" ")}, ${backing}`, times.own / times.core, "×", { atMost: asFast })
    }
  })
}

export default async () => {
  const local = localTracker(10_000)
  const remote = await servedTracker(localTracker(10_000))
  printTable("Taking work", [...besideCoreCommands("embedded", local), ...besideCoreCommands("remote", remote)])
}
