// The same work at 100, 10,000 and 100,000 issues, through each interface.
import { Agent, request } from "node:http"
import { json } from "node:stream/consumers"
import * as ManagedRuntime from "effect/ManagedRuntime"
import { call, layerEmbedded } from "../../dist/lib/chaotic.js"
import { connectMcp } from "../support/mcp.mjs"
import { race, timeCalls } from "../support/processes.mjs"
import { figure, judged, median, printTable } from "../support/report.mjs"
import { rareWord } from "../support/sampleIssues.mjs"
import { coreCommands, localTracker, servedTracker } from "../support/tracker.mjs"

const sizes = [100, 10_000, 100_000]
const search = rareWord(77)

/** Commands that could grow with the store, and have no target of their own. */
const otherCommands = [
  "issue list --status in_progress",
  "issue list --label security",
  "issue list --sort priority --order asc",
  "issue list --all-projects",
  "issue ready --all-projects",
  "issue mine",
  "issue search timeout",
  "activity",
  "comments",
  "epic list",
  "sprint show",
  "status",
  "prime"
]

const issue = (round) => `APP-${1 + (round % 100)}`
const text = { title: "Measured issue", content: "Reproduced on staging" }

/** Each core command as an operation, and as an MCP tool. */
const calls = {
  ready: () => [
    ["issues.ready", { limit: 20 }],
    ["issue_ready", {}]
  ],
  list: () => [
    ["issues.list", { limit: 50 }],
    ["issue_list", {}]
  ],
  show: (n) => [
    ["issues.show", { issue: issue(n) }],
    ["issue_view", { identifier: issue(n) }]
  ],
  search: () => [
    ["issues.list", { search, all_projects: true }],
    ["issue_list", { search }]
  ],
  create: () => [
    ["issues.create", { title: text.title }],
    ["issue_create", { title: text.title }]
  ],
  start: (n) => [
    ["issues.claim", { issue: issue(n) }],
    ["issue_start", { identifier: issue(n) }]
  ],
  comment: (n) => [
    ["comments.create", { issue: issue(n), content: text.content }],
    ["issue_comment", { identifier: issue(n), content: text.content }]
  ],
  close: (n) => [
    ["issues.move", { issue: issue(n), status: "done" }],
    ["issue_close", { identifier: issue(n) }]
  ]
}

const agent = new Agent({ keepAlive: true })

const post = ({ url, key }, [name, input]) =>
  new Promise((settle, reject) => {
    request(
      `${url}/api/ops/${name}`,
      { method: "POST", agent, headers: { authorization: `Bearer ${key}` } },
      (response) => json(response).then(response.statusCode === 200 ? settle : reject)
    ).end(JSON.stringify({ input, session: { project: "APP" } }))
  })

/** Each interface closes its issues before the next claims them. */
const throughEachInterface = async (local) => {
  const library = ManagedRuntime.make(layerEmbedded({ path: local.store }))
  const [server, mcp] = [await servedTracker(local), await connectMcp(local)]
  const interfaces = {
    Library: ([operation]) => library.runPromise(call(...operation)),
    HTTP: ([operation]) => post(server, operation),
    MCP: ([, tool]) => mcp.call(...tool)
  }
  const times = {}
  for (const [through, send] of Object.entries(interfaces)) {
    for (const [name, at] of Object.entries(calls)) {
      times[`${name}, ${through}`] = median(await timeCalls((round) => send(at(round)), { rounds: 70, warmUps: 30 }))
    }
  }
  await Promise.all([library.dispose(), mcp.close()])
  server.server.kill()
  return times
}

const row = (what, times, growth = figure(times.at(-1) / times[0], "×")) => ({
  What: what,
  ...Object.fromEntries(sizes.map((size, n) => [`${size.toLocaleString("en")} issues`, figure(times[n], " ms")])),
  Growth: growth
})

export default async () => {
  const trackers = []
  for (const size of sizes) trackers.push(localTracker(size))
  const atEachSize = (words, options) =>
    Object.values(
      race({ ...trackers.map((tracker) => (round) => tracker.chaotic(...words(round), "--json")) }, options)
    )

  const core = Object.entries(coreCommands(1, search)).map(([name, words]) => {
    const times = atEachSize(words)
    return row(name, times, judged(`${name} at 100,000 issues`, times.at(-1) / times[0], "×", { atMost: 1.25 }))
  })
  printTable("Core commands, embedded", core)
  printTable(
    "Other commands",
    otherCommands.map((line) =>
      row(
        line,
        atEachSize(() => line.split(" "), { rounds: 5 })
      )
    )
  )

  const perCall = []
  for (const tracker of trackers) perCall.push(await throughEachInterface(tracker))
  printTable(
    "One call, p50",
    Object.keys(perCall[0]).map((what) =>
      row(
        what,
        perCall.map((times) => times[what])
      )
    )
  )
}
