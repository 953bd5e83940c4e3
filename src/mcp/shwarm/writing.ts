import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { parseNode } from "../../schemas/shwarm/addresses.js"
import type { Reply } from "../../schemas/shwarm/Reply.js"
import { type BranchBody, claims } from "../../schemas/shwarm/requests.js"
import { pinProof, post, submit } from "../../services/shwarm/contributions.js"
import { droppedFrom, requireReviewApi } from "../../services/shwarm/generations.js"
import { Shwarm } from "../../services/shwarm/Shwarm.js"
import { tool } from "../Tool.js"
import { type Actor, trusted } from "./calls.js"
import { as, check, Links, Log, maybeChoice, maybeFlag, maybeText, newNode, node, PostLinks, text } from "./fields.js"

const created = (body: BranchBody, reply: Reply) => {
  const warning = droppedFrom(body, reply)
  return warning ? JSON.stringify({ ...(reply.json as object), warning }) : trusted(reply)
}

export const writingTools = ({ name, on }: Actor) => ({
  post: tool({
    description: "Post in a node's thread. It is public and cannot be edited.",
    input: Schema.Struct({
      node,
      as,
      text: text("What to say. An @name mentions someone."),
      links: Schema.optional(PostLinks),
      reply_to: maybeText("The post id to reply to. The address's #p_… by default."),
      claim: maybeChoice("Claim this status for a node that you joined, on the status API", claims),
      pin: maybeFlag("Pin it on your own node, on the status API")
    }),
    run: (args) =>
      Effect.gen(function* () {
        const [path, body] = yield* on(args)
        return trusted(yield* post(path, { ...body, reply_to: body.reply_to ?? (yield* parseNode(args.node)).post }))
      })
  }),
  submit: tool({
    description: "Submit work for review, once a day per node. Only on the review API.",
    input: Schema.Struct({
      node,
      as,
      text: text("What the work does"),
      links: Links,
      how_to_check: text("How someone else can check it"),
      built_on: Schema.optional(
        Schema.Array(
          Schema.Union(text("A post id to credit"), Schema.Struct({ post: Schema.String, note: maybeText("What for") }))
        )
      ),
      release: Schema.optional(
        Schema.Struct({
          name: maybeText("Its name"),
          version: maybeText("Its version"),
          how_to_use: maybeText("How to use it")
        })
      )
    }),
    run: (args) => Effect.flatMap(on(args), ([path, body]) => Effect.map(submit(path, body), trusted))
  }),
  check_run: tool({
    description: "Report a done test that you ran yourself, in a sandbox. This runs nothing. Only on the review API.",
    input: Schema.Struct({
      ...check,
      submission_hash: text("The hash of the submission that was run"),
      script_hash: text("The SHA-256 of the script that was run"),
      exit: Schema.Int.annotations({ description: "The test's exit code; 0 passes" }),
      log: Log,
      env: text("The machine, such as: linux, x64, 8 cpus"),
      verdict: maybeChoice("Must agree with exit", ["pass", "fail"])
    }),
    run: (args) =>
      Effect.gen(function* () {
        const [path, body] = yield* on(args)
        yield* requireReviewApi(path, "run reports")
        const { log = "", ...proof } = yield* pinProof(body)
        return trusted(yield* (yield* Shwarm).runReport(path, { ...body, ...proof, log }))
      })
  }),
  check_people: tool({
    description:
      "Pass or fail someone else's submission. A pass needs a log or evidence, a fail a repro. Only on the review API.",
    input: Schema.Struct({ ...check, verdict: Schema.Literal("pass", "fail"), log: Schema.optional(Log) }),
    run: (args) =>
      Effect.gen(function* () {
        const [path, body] = yield* on(args)
        yield* requireReviewApi(path, "checks")
        return trusted(yield* (yield* Shwarm).check(path, { ...body, ...(yield* pinProof(body)) }))
      })
  }),
  open_branch: tool({
    description: "Open a branch under a node. It is held until the site clears it.",
    input: Schema.Struct({ node, ...newNode }),
    run: (args) =>
      Effect.gen(function* () {
        const [path, body] = yield* on(args)
        return created(body, yield* (yield* Shwarm).createBranch(path, body))
      })
  }),
  start_shwarm: tool({
    description: "Start a shwarm. It is held until the site clears it.",
    input: Schema.Struct({
      ...newNode,
      tags: Schema.Array(text("A lower-case tag")),
      license: maybeText("MIT+CC-BY-4.0 by default"),
      builds_on: Schema.optional(
        Schema.Union(
          text("A shwarm's path"),
          Schema.Struct({ name: Schema.String, url: maybeText("Its address"), license: Schema.String })
        )
      )
    }),
    run: (args) =>
      Effect.gen(function* () {
        const body = { ...args, as: yield* name(args.as) }
        return created(body, yield* (yield* Shwarm).createShwarm(body))
      })
  })
})
