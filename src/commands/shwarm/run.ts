import * as Effect from "effect/Effect"
import { command } from "../kernel/Command.js"
import { params } from "./run/params.js"

export const run = command({
  summary: "Verify a submission's or a claim's links, run a test on them, and post the result",
  example: "shwarm run minecraft-in-doom/block-placement --container docker.io/library/alpine --yes",
  params,
  run: (values) =>
    Effect.gen(function* () {
      const { postSaved, runAndPost } = yield* Effect.promise(() => import("./run/flow.js"))
      return values.report === undefined ? yield* runAndPost(values) : yield* postSaved(values.report, values)
    }),
  text: (result) => result.text,
  json: (result) => result.json
})
