// Requests a second on one agent mix, against the original's server, and what 1,000 parked waiters cost.
// WORKGATE_TEST_ORIGINAL_SERVER is the origin of a throwaway instance of the original; a new team is made on it.
import { randomBytes } from "node:crypto"
import { readFileSync } from "node:fs"
import { Agent, request } from "node:http"
import { setTimeout as sleep } from "node:timers/promises"
import { built, firstOutput, scratchFolder, start } from "../support/processes.mjs"
import { figure, judged, median, percentile, printTable, skipped } from "../support/report.mjs"
import { rareWord, sampleIssues } from "../support/sampleIssues.mjs"

const agents = 8
const seeded = 300
const loadSeconds = 4
const waiters = 1000

const connections = new Agent({ keepAlive: true, timeout: 4000 })

const client = (origin, credential) => (line, body) =>
  new Promise((resolve, reject) => {
    const [method, path] = line.split(" ")
    const headers = { "content-type": "application/json", ...(credential && { authorization: `Bearer ${credential}` }) }
    const onResponse = (response) => {
      const chunks = []
      response
        .on("data", (chunk) => chunks.push(chunk))
        .on("end", () => {
          const text = Buffer.concat(chunks).toString()
          if (response.statusCode < 300) resolve(JSON.parse(text))
          else reject(new Error(`${line}: ${response.statusCode} ${text}`))
        })
    }
    request(`${origin}/api${path}`, { method, headers, agent: connections }, onResponse)
      .on("error", reject)
      .end(body && JSON.stringify(body))
  })

const ourServer = async () => {
  const server = start({ argv: [...built("chaotic"), "serve", "--port", "0", "--json"], cwd: scratchFolder() })
  server.stderr.resume()
  return { origin: JSON.parse(await firstOutput(server.stdout)).url, pid: server.pid }
}

/** A new account, team and project, made through the routes that both servers have. */
const setUp = async (origin, count) => {
  const key = `B${randomBytes(4).toString("hex").toUpperCase()}`
  const login = { email: `${key}@example.com`, password: randomBytes(12).toString("hex") }
  const me = await client(origin)("POST /auth/signup", { ...login, name: "Bench" })
  const { access_token: token } = await client(origin)("POST /auth/login", login)
  const api = client(origin, token)
  const team = await api("POST /teams", { name: key, key })
  const project = await api(`POST /teams/${team.id}/projects`, { name: key, key })
  const issues = []
  for (const { title, description, status, priority, issue_type } of sampleIssues(count)) {
    issues.push(await api(`POST /projects/${project.id}/issues`, { title, description, status, priority, issue_type }))
  }
  return {
    origin,
    me,
    team,
    project,
    issues,
    token,
    failures: [],
    apiKey: (await api("POST /api-keys", { name: "bench" })).key
  }
}

/** One job of an agent's: six reads and four writes. */
const job = async (api, { me, team, project }, round) => {
  await api(`GET /projects/${project.id}/issues/ready?limit=20`)
  await api(`GET /issues/search?team_id=${team.id}&q=${rareWord(1 + (round % seeded))}`)
  const { id, identifier } = await api(`POST /projects/${project.id}/issues`, { title: `Job ${round}`, status: "todo" })
  await api(`GET /issues/identifier/${identifier}`)
  await api(`PATCH /issues/${id}`, { status: "in_progress", assignee_id: me.id })
  await api(`GET /issues?project_id=${project.id}&status=in_progress&limit=20`)
  await api(`POST /issues/${id}/comments`, { content: "Reproduced on staging" })
  await api(`GET /issues/${id}/comments`)
  await api(`GET /issues/activities?team_id=${team.id}&limit=20`)
  await api(`PATCH /issues/${id}`, { status: "done" })
}

const requestsPerSecond = async (tracker, credential, seconds) => {
  const send = client(tracker.origin, credential)
  const began = performance.now()
  const timeIsUp = new Error("The time is up.")
  let answered = 0
  let round = 0
  const api = async (line, body) => {
    if (performance.now() - began > seconds * 1000) throw timeIsUp
    const reply = await send(line, body)
    answered++
    return reply
  }
  // The original fails some creates that race. The agent then goes on to its next job.
  const agent = async () => {
    for (let error; error !== timeIsUp; ) {
      error = await job(api, tracker, round++).catch((error) => error)
      if (error && error !== timeIsUp) tracker.failures.push(error)
    }
  }
  await Promise.all(Array.from({ length: agents }, agent))
  return (answered * 1000) / (performance.now() - began)
}

const throughputOf = async (origin, onFailures) => {
  const tracker = await setUp(origin, seeded)
  await requestsPerSecond(tracker, tracker.token, loadSeconds)
  const rates = {
    token: await requestsPerSecond(tracker, tracker.token, loadSeconds),
    "API key": await requestsPerSecond(tracker, tracker.apiKey, loadSeconds)
  }
  if (tracker.failures.length > 0) onFailures(tracker.failures)
  return rates
}

const compareThroughput = async () => {
  const originalOrigin = process.env.WORKGATE_TEST_ORIGINAL_SERVER?.replace(/\/(api\/?)?$/, "")
  if (!originalOrigin) skipped("the original's server", "WORKGATE_TEST_ORIGINAL_SERVER is not set")
  const original =
    originalOrigin &&
    (await throughputOf(originalOrigin, ({ length }) =>
      console.log(`The original failed ${length} requests, which are not counted.`)
    ))
  const ours = await throughputOf((await ourServer()).origin, ([first]) => {
    throw first
  })
  printTable(
    `Requests a second: ${agents} agents, each doing six reads to four writes`,
    Object.entries(ours).map(([auth, rate]) => ({
      Auth: auth,
      Ours: figure(rate, ""),
      Original: original ? figure(original[auth], "") : "-",
      Ratio: original ? judged(`requests a second, ${auth}`, rate / original[auth], "×", { atLeast: 5 }) : "-"
    }))
  )
}

const parkWaiters = async () => {
  const { origin, pid } = await ourServer()
  const { token, team, project, issues } = await setUp(origin, waiters)
  const api = client(origin, token)
  const operation = (name, input) => api(`POST /ops/${name}`, { input })
  const comment = (issue) => operation("comments.create", { issue: issue.id, content: "Go ahead" })

  /** Parks a waiter on each scope, as `await` does. Each promise gives the time at which its event arrived. */
  const park = async (scopes) => {
    const { cursor } = await operation("events.open", { kind: "team" })
    const wait = async (scope) => {
      while ((await operation("events.next", { scope, cursor, wait_ms: 25_000 })).events.length === 0);
      return performance.now()
    }
    const woken = scopes.map(wait)
    await sleep(3000)
    return woken
  }

  const inProject = { team_id: team.id, project_id: project.id }
  const ownScopes = await park(issues.map(({ id }) => ({ ...inProject, issue_id: id })))
  const delays = []
  // Only a fifth are timed, so that nearly all the others are still parked meanwhile.
  for (const [index, issue] of issues.entries()) {
    const began = performance.now()
    const [wokenAt] = await Promise.all([ownScopes[index], comment(issue)])
    if (index < waiters / 5) delays.push(wokenAt - began)
  }

  // A fleet parks again and again, and the peak takes several rounds to settle.
  const together = []
  for (let round = 0; round < 8; round++) {
    const sameScope = await park(issues.map(() => inProject))
    const began = performance.now()
    await comment(issues[0])
    together.push(...(await Promise.all(sameScope)).map((wokenAt) => wokenAt - began))
  }

  const status = process.platform === "linux" ? readFileSync(`/proc/${pid}/status`, "utf8") : undefined
  const peak = status && (Number(/VmHWM:\s*(\d+)/.exec(status)[1]) * 1024) / 1e6
  printTable(`${waiters} parked waiters, from before the write to the event's arrival`, [
    {
      "Wake, p50": figure(median(delays), " ms"),
      "Wake, p95": judged("a parked waiter's wake", percentile(delays, 0.95), " ms", { atMost: 100 }),
      "All on one event, p95": figure(percentile(together, 0.95), " ms"),
      "Server's peak memory": peak ? judged("memory with parked waiters", peak, " MB", { atMost: 300 }) : "-"
    }
  ])
}

export default async () => {
  await compareThroughput()
  await parkWaiters()
}
