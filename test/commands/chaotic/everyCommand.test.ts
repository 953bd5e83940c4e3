import { writeFileSync } from "node:fs"
import { join } from "node:path"
import { it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import { describe, expect, test } from "vitest"
import { chaotic } from "../../../src/commands/chaotic/program.js"
import { makeWorld } from "../../support/backings.js"
import { atTerminal, makeWorkspace } from "../../support/chaotic.js"
import { everyCommand, expectToParse, sorted, wordsOf } from "../../support/commandTree.js"
import { makeRepository } from "../../support/git.js"
import { type Seat, type Stage, tour } from "../../support/tour.js"

/** These reach for the machine's supervisor or npm, so system.test.ts runs them, with stand-ins for both. */
const changesTheMachine = (name: string) => /^(system|upgrade)\b/.test(name)

/** Such a command may wait or serve, so what it prints is a line at a time. */
const mayRunOn = ({ streams, endsOnSignal }) => streams || endsOnSignal({})

/** Stdout is one JSON value, and a failure says what and why. */
const expectJsonContract = (line: string, command, { code, stdout, json }) => {
  expect(stdout, line).toBe(`${JSON.stringify(json, undefined, mayRunOn(command) ? 0 : 2)}\n`)
  if (code === 0) expect(json, line).not.toHaveProperty("error")
  // These report on each of several things, or answer a question with their exit code.
  else if (!/^(sprint (add|remove)|ritual pending|doctor)/.test(line))
    expect(json, line).toMatchObject({ error: expect.any(String), code: expect.any(String) })
}

/** A workspace that holds each file which the example reads with `@`. */
const exampleOf = ({ example }, env?) => {
  const workspace = makeWorkspace(env)
  const argv = wordsOf(example.replace(/ [|<>] .*/, "")).slice(1)
  for (const word of argv.filter((word) => /^@\w+\.\w+$/.test(word)))
    writeFileSync(join(workspace.cwd, word.slice(1)), "text")
  return { ...workspace, argv }
}

describe.each(everyCommand.map(({ name, command }) => [name, command]))("chaotic %s", (name, command) => {
  test("has an example that names it and parses", async () => {
    const { argv, cwd } = exampleOf(command)
    await expectToParse(chaotic, command, argv, cwd)
  })

  test("answers a usage error with one JSON value", async () => {
    const result = await makeWorkspace().run(`${name} --no-such-flag --json`)
    expect([result.code, result.json]).toMatchObject([
      2,
      { error: expect.stringContaining("--no-such-flag"), code: "usage" }
    ])
  })

  test.skipIf(mayRunOn(command) || changesTheMachine(name) || command.example.includes("://"))(
    "prints one JSON value when its store is missing",
    async () => {
      const { run, argv } = exampleOf(command, { CHAOTIC_STORE: "missing.db", PATH: "" })
      const result = await run(["--json", "--yes", ...argv])
      expectJsonContract(name, command, result)
      expect(result.json.code).not.toBe("internal")
    }
  )
})

/** The commands that the original lacks, or that need a local store. */
const ourOwn = async ({ key, ada }: Stage, local: Seat) => {
  await ada.run("ritual create design Describe --trigger ticket_close --mode review")
  await ada.run(`ritual attest design --ticket ${key}-3 --note Done`)
  await ada.run(`ritual reject design --ticket ${key}-3 --note No`)

  await local.run("init --key APP")
  await local.run("issue create First")
  await local.run("issue next")
  for (const line of ["issue why APP-1", "issue tree APP-1", "prime", "doctor"]) await local.run(line)
  await local.run("issue comment APP-1 @ada", 0, { CHAOTIC_AGENT: "bot" })
  await local.run(`inbox archive ${(await local.run("inbox")).json[0].id}`)
  await local.run("auth set-password --email ada@example.com --password long-enough")
  await local.run("setup claude --dry-run")
  makeRepository(local.cwd)
  await local.run("ritual create tests Pass --run true --runs 1")
  await local.run("ritual trust tests")
  await local.run("ritual verify tests --ticket APP-1")
  await local.run("ritual verify tests --ticket APP-1", 0, { CHAOTIC_AGENT: "bot" })
  await local.run("ritual runs tests --ticket APP-1")
  await local.run("issue release APP-1")
  await local.run("export -o all.jsonl")
  await local.run("import all.jsonl")
  await local.run("completions bash")
  await local.run("backup")
  await local.run("restore latest")
}

it.scopedLive("every command that ends has a success that prints one JSON value", () =>
  Effect.flatMap(makeWorld("remote", { openSignup: true }), ({ origin: url }) =>
    Effect.promise(async () => {
      const unproven = new Map(everyCommand.map((entry) => [entry.command.example, entry]))
      const seat = (baseEnv, options = {}): Seat => {
        const workspace = makeWorkspace({ BROWSER: "true", ...baseEnv })
        const run = async (line: string, code = 0, env = {}) => {
          const result = await workspace.run(["--json", "--yes", ...wordsOf(line)], { env, ...options })
          expect.soft(result.code, `${line}\n${result.stdout}${result.stderr}`).toBe(code)
          const { command } = await sorted(wordsOf(line))
          expectJsonContract(line, command, result)
          if (code === 0) unproven.delete(command.example)
          return result
        }
        const awaits = async (line: string, cause) => {
          let hasEnded = false
          const waiting = run(`${line} --timeout 60`).finally(() => {
            hasEnded = true
          })
          while (!hasEnded) await cause()
          await waiting
        }
        return { cwd: workspace.cwd, run, awaits }
      }
      const remote = { CHAOTIC_API_URL: `${url}/api` }
      const stage = {
        key: "TOUR",
        url,
        ada: seat(remote),
        bo: seat(remote),
        invitationToken: (_, { json }) => json.token
      }
      await tour(stage)
      await ourOwn(stage, seat({}, atTerminal))

      // quickstart is made of questions, which --json never asks.
      const missed = [...unproven.values()].filter(
        ({ command, name }) => !mayRunOn(command) && !changesTheMachine(name) && name !== "quickstart"
      )
      expect(missed.map(({ name }) => name)).toEqual([])
    })
  )
)
