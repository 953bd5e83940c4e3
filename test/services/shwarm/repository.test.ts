import { readdirSync } from "node:fs"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { expect, it } from "vitest"
import { Host } from "../../../src/services/Host.js"
import { Subprocess } from "../../../src/services/Subprocess.js"
import { checkOut } from "../../../src/services/shwarm/run/repository.js"
import { temporaryFolder } from "../../support/folders.js"
import { startLinkHost } from "../../support/shwarm/linkHost.js"

const host = await startLinkHost()
const link = host.repo({ a: "x".repeat(500_000), "folder/b": "x".repeat(500_000) })

const fetching = async (limits, subprocess = Subprocess.live()) => {
  const home = temporaryFolder()
  const into = `${home}/clone`
  const result = await checkOut(link, { into, home, limits, report: () => Effect.void }).pipe(
    Effect.provide([
      Layer.succeed(Subprocess, subprocess),
      Layer.succeed(Host, { env: { PATH: process.env.PATH, ...host.env } })
    ]),
    Effect.match({ onSuccess: String, onFailure: ({ code }) => code }),
    Effect.runPromise
  )
  return [result, readdirSync(into)]
}

it("unpacks a commit only if it is within the limits", async () => {
  expect(await fetching({ bytes: 1_000_000, files: 3 })).toEqual(["true", [".git", "a", "folder"]])
  expect(await fetching({ bytes: 999_999, files: 3 })).toEqual(["link_too_large", [".git"]])
  expect(await fetching({ bytes: 1_000_000, files: 2 })).toEqual(["link_too_large", [".git"]])
})

it("stops a clone that has outgrown the limit", async () => {
  const endless = { run: (invocation) => Effect.zipRight(Subprocess.live().run(invocation), Effect.never) }
  expect((await fetching({ bytes: 1, files: 3 }, endless))[0]).toBe("link_too_large")
})
