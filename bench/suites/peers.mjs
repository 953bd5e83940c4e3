// The core commands beside beads and Backlog.md, each holding the same 1,000 issues.
import { writeFileSync } from "node:fs"
import { join } from "node:path"
import { findBeads, newBeadsProject } from "../support/beads.mjs"
import { sampleFile } from "../support/beadsFile.mjs"
import { findPeer } from "../support/peers.mjs"
import { race, run, scratchFolder } from "../support/processes.mjs"
import { figure, judged, printTable } from "../support/report.mjs"
import { rareWord, sampleIssues } from "../support/sampleIssues.mjs"
import { coreCommands, localTracker } from "../support/tracker.mjs"

const count = 1000
const search = rareWord(77)
const comment = "Reproduced on staging"

/** Issues that every tracker lets one start and close. */
const startable = [...sampleIssues(count)]
  .filter(
    ({ status, blocker, parent, issue_type }) => status === "todo" && !blocker && !parent && issue_type !== "epic"
  )
  .map(({ number }) => number)

const withBeads = (bd) => {
  const place = newBeadsProject(bd)
  run({ ...place, argv: [bd, "import", sampleFile(count)] })
  const words = (id) => ({
    ready: ["ready", "--limit", "20"],
    list: ["list", "--limit", "50"],
    show: ["show", id],
    search: ["list", "--desc-contains", search, "--all"],
    create: ["create", "Measured issue", "--priority", "1"],
    start: ["update", id, "--claim"],
    comment: ["comments", "add", id, comment],
    close: ["close", id]
  })
  return (name, number) => ({ ...place, argv: [bd, ...words(`bd-${number}`)[name], "--json"] })
}

const asBacklogTask = ({ number, title, description, status, labels, blocker, comments }) => `---
id: TASK-${number}
title: ${title}
status: ${{ in_review: "In Progress", done: "Done", canceled: "Done" }[status] ?? "To Do"}
assignee: []
created_date: '2025-01-01 00:00'
labels: ${JSON.stringify(labels)}
dependencies: [${blocker ? `TASK-${blocker}` : ""}]
---

## Description

${[description, ...comments].join("\n\n")}
`

const withBacklog = (backlog) => {
  const cwd = scratchFolder()
  // With no git, it has no branches to check, which is its quickest setting.
  run({ cwd, argv: [backlog, "init", "App", "--defaults", "--integration-mode", "none", "--no-git"] })
  for (const issue of sampleIssues(count)) {
    writeFileSync(join(cwd, `backlog/tasks/task-${issue.number} - Sample.md`), asBacklogTask(issue))
  }
  const words = (id) => ({
    ready: ["task", "list", "--ready", "--limit", "20"],
    list: ["task", "list", "--limit", "50"],
    show: ["task", "view", id],
    search: ["search", search],
    create: ["task", "create", "Measured issue", "--priority", "high"],
    start: ["task", "edit", id, "--status", "In Progress", "--assignee", "@bot"],
    comment: ["task", "edit", id, "--comment", comment],
    close: ["task", "edit", id, "--status", "Done"]
  })
  return (name, number) => ({ cwd, argv: [backlog, ...words(`${number}`)[name], "--plain"] })
}

export default async () => {
  const [bd, backlog] = [findBeads(), findPeer("Backlog.md", "WORKGATE_TEST_BACKLOG", "backlog")]
  if (!bd && !backlog) return
  const local = localTracker(count)
  const peers = [
    { label: "beads", invoke: bd && withBeads(bd), atLeast: 2 },
    { label: "Backlog.md", invoke: backlog && withBacklog(backlog), atLeast: 6 }
  ].filter(({ invoke }) => invoke)

  const rows = Object.keys(coreCommands(0)).map((name) => {
    const ours = (round) => local.chaotic(...coreCommands(startable[round], search)[name](0), "--json")
    const theirs = peers.map(({ label, invoke }) => [label, (round) => invoke(name, startable[round])])
    const times = race({ ours, ...Object.fromEntries(theirs) }, { rounds: 5 })
    const columns = peers.flatMap(({ label, atLeast }) => [
      [label, figure(times[label], " ms")],
      [`Faster than ${label}`, judged(`${name}, against ${label}`, times[label] / times.ours, "×", { atLeast })]
    ])
    return { Command: name, Ours: figure(times.ours, " ms"), ...Object.fromEntries(columns) }
  })
  printTable("Core commands at 1,000 issues", rows)
}
