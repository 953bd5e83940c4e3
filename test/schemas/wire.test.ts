import * as Either from "effect/Either"
import { expect, it } from "vitest"
import { readApiUrl } from "../../src/schemas/chaotic/wire.js"

it("a server's URL loses only the slashes at its end, however many it has", () => {
  const url = `https://tracker.example.com${"/".repeat(1_000_000)}team`
  expect(readApiUrl(`${url}///`)).toEqual(Either.right(`${url}/api`))
})
