import * as Effect from "effect/Effect"
import { maxTreeIssues, walkTree } from "../../schemas/chaotic/walkTree.js"
import { listChildren } from "../issues/children.js"
import { resolveIssue } from "../issues/lookup.js"
import { relationsOf } from "../relations/relations.js"
import type { Handlers } from "../Tx.js"
import { prime } from "./prime.js"

export const handlers: Handlers<"insight"> = {
  prime,

  why: Effect.fnUntraced(function* (tx, input) {
    const { why } = yield* Effect.promise(() => import("./why.js"))
    return yield* why(tx, yield* resolveIssue(tx, input.issue))
  }),

  tree: Effect.fnUntraced(function* (tx, input) {
    return yield* walkTree(yield* resolveIssue(tx, input.issue), (id) =>
      Effect.all({
        relations: relationsOf(tx, id),
        children: Effect.map(listChildren(tx, id, { limit: maxTreeIssues }), ({ items }) => items)
      })
    )
  })
}
