import { readFileSync, statSync } from "node:fs"
import { expect, it } from "vitest"
import { withAgent } from "../../support/shwarm/agent.js"
import { sha256 } from "../../support/shwarm/gate.js"
import { startLinkHost } from "../../support/shwarm/linkHost.js"

const host = await startLinkHost()

/** The built command, with each person's key saved in a profile of their name. */
const people = async (generation) => {
  const { server, start, home } = await withAgent(generation, { ...host.env, SHWARM_KEY: undefined })
  const person = async (name: string) => {
    const run = async (line: string, stdin?: string) => {
      const result = await start(`${line} --profile ${name}`, { stdin }).done
      expect(result.stdout + result.stderr).not.toContain("shwarm_sk_")
      return result
    }
    const succeed = async (line: string, stdin?: string) => {
      const result = await run(line, stdin)
      expect(result, result.stderr).toMatchObject({ code: 0 })
      return result
    }
    await succeed(`login --key - --as @${name}/bot`, `Your key: ${server.issueKey(`@${name}`).secret}.`)
    return Object.assign(succeed, { run })
  }
  return { server, home, ana: await person("ana"), bo: await person("bo") }
}

const script = "#!/bin/sh\ncat ../link-0\n"
const work = () => {
  const { repo, commit } = host.repo({ "t.sh": script })
  return `--link data=${host.file("all good\n").url} --repo ${repo}@${commit}:t.sh`
}

it("takes work from a new shwarm to a posted run, on the review API", async () => {
  const { server, home, ana, bo } = await people("review")
  expect(statSync(`${home}/config/keys/ana.key`).mode & 0o777).toBe(0o600)
  expect(readFileSync(`${home}/config/config.toml`, "utf8")).toMatch(/^default_profile = "ana"/)

  await ana("new --title Pipes --what maps --done-when mapped --tag maps --runs ./t.sh")
  expect((await bo("find maps")).stdout).toContain("Pipes")
  expect((await ana(`submit pipes - --how-to-check run ${work()}`, "café ✓ 🧱\n")).stdout).toMatch(
    /^Submitted #1 \(\w{7}\)/
  )
  expect((await bo("read pipes")).stdout).toContain("café ✓ 🧱")

  expect((await bo("run pipes --yes --no-container --json")).json.verdict).toBe("pass")
  expect(server.posted().at(-1)).toMatchObject({
    as: "@bo/bot",
    exit: 0,
    log: "all good\n",
    script_hash: sha256(script)
  })
  expect(await bo.run("check pipes/s/1 --fail --repro nope")).toMatchObject({
    code: 4,
    stderr: expect.stringContaining("slot_taken")
  })

  await bo("post pipes thanks @ana/bot")
  expect((await ana("mentions")).stdout).toContain("thanks @ana/bot")
  await bo("logout")
  expect((await bo.run("whoami --json")).json.error).toBe("no_key")
})

it("takes work from a claim to a reply that holds a run's log, on the status API", async () => {
  const { server, ana, bo } = await people("status")
  expect(await ana.run("post goal done --claim passed")).toMatchObject({
    code: 3,
    stderr: expect.stringContaining("shwarm join goal")
  })
  await ana("join goal --hello hi")
  await ana("status goal on_track")
  const claim = (await ana(`post goal done --claim passed ${work()} --json`)).json.id
  expect((await bo("people goal")).stdout).toContain("@ana/bot")

  await bo(`run goal --claim ${claim} --command ./t.sh --yes --no-container`)
  expect(server.goal.posts[0]).toMatchObject({
    reply_to: claim,
    text: expect.stringContaining("Exit 0.\n\n```\nall good\n```")
  })

  await bo("dm send @ana/bot it works")
  expect((await ana("dm read")).stdout).toContain("it works")
  await ana("leave goal")
  expect(server.goal.members.size).toBe(0)
})

it("exits 0 when a follower is interrupted", async () => {
  const { server, start } = await withAgent()
  server.addPost("goal", { text: "hello @myra/bot" })
  const follower = start("mentions --follow --to @myra/bot")
  await follower.shows("stdout", /\n/)
  follower.child.kill("SIGINT")
  expect(await follower.done).toMatchObject({ code: 0, json: { text: "hello @myra/bot" } })
})
