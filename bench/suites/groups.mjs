// A read and a write of every command group, over bare `node`, at 10,000 issues. `doctor` is left out, since it
// checks the whole store.
import { bareNode, race, run } from "../support/processes.mjs"
import { figure, judged, printTable } from "../support/report.mjs"
import { localTracker, servedTracker } from "../support/tracker.mjs"

const preparation = [
  "doc create Plan",
  "epic create Launch",
  "ritual create tests Tested --trigger ticket_close",
  "template install rigor"
]

/** `#` is the round's number. */
const commands = [
  "--help",
  "status",
  "whoami",
  "config show",
  "profile list",
  "auth keys list",
  "agent list",
  "agent create bot-#",
  "team members",
  "project show",
  "label list",
  "label create label-#",
  "activity",
  "comments",
  "inbox",
  "epic list",
  "doc show D-1",
  "doc create Notes-#",
  "sprint current",
  "sprint add APP-1#",
  "budget",
  "ritual list",
  "ritual attest tests --ticket APP-2# --note Passed",
  "template list",
  "issue why APP-9",
  "issue tree APP-9"
]

export default async () => {
  const node = bareNode()
  const local = localTracker(10_000)
  const remote = await servedTracker(local)
  for (const line of preparation) run(remote.chaotic(...line.split(" ")))
  const rows = commands.map((line) => {
    const through = (tracker, first) => (round) => tracker.chaotic(...line.replace("#", first + round).split(" "))
    const times = race({ node, embedded: through(local, 10), remote: through(remote, 50) }, { rounds: 9 })
    const over = (backing) => judged(`${line}, ${backing}`, times[backing] / times.node, "×", { atMost: 4 })
    return { Command: line, Embedded: over("embedded"), Remote: over("remote"), "Bare node": figure(times.node, " ms") }
  })
  printTable("Command groups, over bare node", rows)
}
