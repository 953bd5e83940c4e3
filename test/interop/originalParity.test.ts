import { execFile, execFileSync } from "node:child_process"
import { setTimeout as pause } from "node:timers/promises"
import Database from "better-sqlite3"
import { expect, test } from "vitest"
import { finished } from "../support/built.js"
import { makeWorkspace } from "../support/chaotic.js"
import { wordsOf } from "../support/commandTree.js"
import { type Seat, tour } from "../support/tour.js"

const {
  WORKGATE_TEST_ORIGINAL_SERVER: url,
  WORKGATE_TEST_ORIGINAL_CLI: originalCli,
  // The server's SQLite file, which is the only place to find an invitation's token without mail.
  WORKGATE_TEST_ORIGINAL_DATABASE: database
} = process.env

const invitationToken = (email: string) => {
  const db = new Database(database, { readonly: true })
  const token = db.prepare("select token from team_invitations where email = ?").pluck().get(email)
  db.close()
  return token
}

const runOurs = ({ run }, words, env) => run(words, { env })

const runTheirs = ({ cwd, root, home }, words, extra) =>
  new Promise((settle) => {
    const env = { PATH: process.env.PATH, HOME: root, CHAOTIC_HOME: home, COLUMNS: "500", ...extra }
    const child = execFile(originalCli, words, { cwd, env }, (_, stdout, stderr) =>
      settle(finished(child.exitCode, { stdout, stderr }))
    )
    child.stdin.end()
  })

/** Takes the tour with one of the two commands, and gives what each step printed. */
const record = async (runner) => {
  const key = `K${Math.random().toString(36).slice(2, 8).toUpperCase()}`
  const steps = []
  let isWaiting = false
  const seat = (): Seat => {
    const workspace = makeWorkspace()
    const keep = (line, { stdout }) => {
      const text = stdout.replaceAll(workspace.root, "ROOT").replace(new RegExp(key, "gi"), "KEY")
      steps.push({ line: line.replaceAll(key, "KEY"), json: /^[[{]/.test(text) ? JSON.parse(text) : undefined })
    }
    const start = (words, env?) => runner(workspace, words, { CHAOTIC_API_URL: `${url}/api`, BROWSER: "true", ...env })
    return {
      cwd: workspace.cwd,
      run: async (line, code = 0, env = {}) => {
        const result = await start(["--json", "--yes", ...wordsOf(line)], env)
        expect.soft(result.code, `${line}\n${result.stdout}${result.stderr}`).toBe(code)
        if (!isWaiting) keep(line, result)
        return result
      },
      awaits: async (line, cause) => {
        isWaiting = true
        const waiting = start([...wordsOf(line), "--json", "--timeout", "30"])
        // The original does not say when it has started to wait.
        while (!(await Promise.race([waiting, pause(2000)]))) await cause()
        isWaiting = false
        const result = await waiting
        expect(result.code, `${line}\n${result.stderr}`).toBe(0)
        keep(line, result)
      }
    }
  }
  await tour({ key, url, ada: seat(), bo: seat(), invitationToken })
  return steps
}

const uuid = /[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/g
const steady = (text: string) =>
  text
    .replace(uuid, "ID")
    .replace(/^\d{4}-\d\d-\d\dT[\d:.]+Z$/, "TIME")
    .replace(/^ck_\w{8}/, "PREFIX")

/** Where our value fails to hold theirs. It may have more keys, and ids must pair off the same way throughout. */
const differences = (theirs, ours, ids: Map<string, string>, at = ""): Array<string> => {
  if (theirs instanceof Object && ours instanceof Object && theirs.length === ours.length) {
    return Object.keys(theirs).flatMap((key) => differences(theirs[key], ours[key], ids, `${at}.${key}`))
  }
  if (typeof theirs === "string" && typeof ours === "string") {
    if (theirs.match(uuid)?.[0] === theirs && !ids.has(theirs)) ids.set(theirs, ours)
    // The wording of an error is free.
    if (at.endsWith(".error") || (steady(theirs) === steady(ours) && (ids.get(theirs) ?? ours) === ours)) return []
  }
  return theirs === ours ? [] : [`${at}: ${JSON.stringify(theirs)} there, ${JSON.stringify(ours)} here`]
}

/** By command line and place in the reply. Each is in docs/differences.md. */
const deliberate = [
  /^template install.*\.(description|prompt): /,
  /^activity .*\.new_value: "Closed as duplicate/,
  // How often a wait's cause was repeated is a matter of timing.
  /^await ritual.* \.issue_(id|identifier): /
]

// Earlier releases lack some of the tour's commands, and later ones have moved on from the contract.
const isContractsRelease = () => execFileSync(originalCli, ["--version"], { encoding: "utf8" }).includes("0.1.0a17")

test.skipIf(!url || !originalCli || !database || !isContractsRelease())(
  "against the original's server, every command exits as the original's 0.1.0a17 does and prints its JSON",
  { timeout: 900_000 },
  async () => {
    const [ours, theirs] = await Promise.all([record(runOurs), record(runTheirs)])
    expect.soft(ours.filter(({ json }) => json === undefined)).toEqual([])
    const ids = new Map<string, string>()
    const found = theirs.flatMap(({ line, json }, index) =>
      json === undefined ? [] : differences(json, ours[index].json, ids).map((where) => `${line} ${where}`)
    )
    expect(found.filter((difference) => !deliberate.some((known) => known.test(difference)))).toEqual([])
  }
)
