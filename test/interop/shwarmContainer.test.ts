import { readdirSync } from "node:fs"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { expect, it } from "vitest"
import { Host, Sandbox, Subprocess } from "../../src/shwarm.js"
import { temporaryFolder } from "../support/folders.js"
import { busyboxImage } from "../support/podman.js"
import { withAgent } from "../support/shwarm/agent.js"
import { startLinkHost } from "../support/shwarm/linkHost.js"

const host = await startLinkHost()
const { image, env, containers } = busyboxImage()

const inReview = async (script: string) => {
  const agent = await withAgent("review", { ...host.env, ...env })
  await agent.shwarm("login --key - --as @myra/bot", { stdin: agent.key.secret })
  agent.server.goal.check.runs = { command: "./t.sh" }
  agent.server.addSubmission("goal", {
    links: [host.repo({ "t.sh": script.replace("CONFIG", agent.env.SHWARM_CONFIG_DIR) })]
  })
  return { ...agent, run: (name = image) => agent.start(`run goal --yes --json --container ${name}`) }
}

it("gives a test no network, no key, no root and a read-only root", async () => {
  const { run, server, tmp } = await inReview(`#!/bin/sh
    echo "interfaces: $(ls /sys/class/net)"
    echo "key: $(env | grep -c SHWARM) $(ls CONFIG 2>/dev/null | wc -l)"
    [ "$(id -u)" != 0 ] && echo "not root"
    grep -E 'CapEff|NoNewPrivs' /proc/self/status
    touch /file
    touch here /tmp/there && pwd
    exit 125`)
  expect(await run().done).toMatchObject({ code: 0, json: { verdict: "fail" } })
  const log =
    "interfaces: lo\nkey: 0 0\nnot root\nCapEff:\t0000000000000000\nNoNewPrivs:\t1\ntouch: /file: Read-only file system\n/work/repo-0\n"
  expect(server.posted()).toMatchObject([{ exit: 125, log, text: expect.stringContaining(image) }])
  expect([containers(), readdirSync(tmp)]).toEqual([[], []])
})

it("leaves no container after Ctrl-C", async () => {
  const { run, server, tmp } = await inReview(
    "#!/bin/sh\ntrap '' TERM INT; setsid sleep 999 & echo up-$((1+1)); sleep 999"
  )
  const running = run()
  await running.shows("stderr", /up-2/)
  expect(containers()).toHaveLength(1)
  running.child.kill("SIGINT")
  expect(await running.done).toMatchObject({ code: 1, json: { error: "interrupted" } })
  expect([containers(), server.posted(), readdirSync(tmp)]).toEqual([[], [], []])
})

it("does not post an image that cannot be had as a failed run", async () => {
  const { run, server } = await inReview("true")
  // Upper case makes the reference invalid, so no registry is asked.
  expect(await run("localhost/No-Such-Image").done).toMatchObject({ code: 2, json: { error: "run_failed" } })
  expect(server.posted()).toEqual([])
})

it("removes the container at the time limit", async () => {
  const job = {
    command: ["sh", "-c", "trap '' TERM; echo $GIVEN; sleep 999"],
    env: { GIVEN: "up" },
    folder: temporaryFolder(),
    container: { engine: "podman", image, namePrefix: "test", ownsFolder: true },
    timeLimitSeconds: 1,
    maxLogBytes: 1000
  }
  const machine = Layer.succeed(Host, { env: { PATH: process.env.PATH, ...env }, cwd: "/" })
  const outcome = Effect.provide(
    Effect.flatMap(Sandbox, ({ run }) => run(job)),
    Layer.provide(Sandbox.layer, [machine, Subprocess.layer])
  )
  expect(await Effect.runPromise(outcome)).toMatchObject({ exitCode: 124, timedOut: true, log: "up\n" })
  expect(containers()).toEqual([])
})
