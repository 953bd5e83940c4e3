import * as Effect from "effect/Effect"
import type { NodeRef } from "../../../schemas/shwarm/addresses.js"
import { LocalRefusal } from "../../../schemas/shwarm/errors.js"
import { handleOf, permits, requireOwnName } from "../../../schemas/shwarm/names.js"
import { type AnyLink, KeyInfo, ReviewNode, StatusNode, Submission, shaped } from "../../../schemas/shwarm/replies.js"
import { requireReviewApi, requireStatusApi } from "../generations.js"
import { Shwarm } from "../Shwarm.js"
import { submissionHash } from "../submissionHash.js"

/** The work that a run tests, and the command that tests it. */
export interface Subject {
  /** Such as "submission #2". */
  readonly name: string
  readonly post: string
  readonly by: string
  readonly text: string
  readonly links: ReadonlyArray<AnyLink>
  readonly command: string
  /** A submission's hash. A claim has none, and its run is posted as a reply. */
  readonly hash?: string
}

const refuse = (status: number, error: string, message: string, details?: object, hint?: string) =>
  new LocalRefusal(status, { error, message, ...details }, hint)

const rehearse = "To run it without posting, add --dry-run."

const requirePermission = Effect.fnUntraced(function* (as: string, need: string, node: string) {
  const { json: key } = yield* Effect.flatMap((yield* Shwarm).getKey(), shaped(KeyInfo))
  yield* requireOwnName(key, as)
  if (!permits(key, need, node)) {
    yield* refuse(403, "not_permitted", `This key may not ${need} on ${node}.`, { need, node }, rehearse)
  }
})

/** Why the server would not take this person's report, if it would not. */
const objection = (person: string, node: typeof ReviewNode.Type, submission: Submission) => {
  if (submission.status !== "in_review") {
    return refuse(400, "bad_request", `Submission #${submission.number} is no longer in review.`, {}, rehearse)
  }
  if (handleOf(submission.by) === person) return refuse(403, "own_work", "This is your own work.", {}, rehearse)
  if (node.author === person && node.check?.author && !submission.author_swap) {
    const message = "As the node's author you sign off on the site, and that is your one check."
    return refuse(403, "not_permitted", message, { reason: "sign_off" }, rehearse)
  }
  const hasChecked = submission.checks?.some((check) => handleOf(check.as) === person && !check.reset)
  return hasChecked
    ? refuse(409, "slot_taken", `${person} has checked this submission already.`, {}, rehearse)
    : undefined
}

/** The submission named, or the one in review. `as` is who will post the run; a rehearsal has nobody. */
export const submissionToRun = Effect.fnUntraced(function* (
  { path, submission: wanted, post }: NodeRef,
  as: string | undefined
) {
  const shwarm = yield* Shwarm
  const { json: node } = yield* Effect.flatMap(requireReviewApi(path, "run reports"), shaped(ReviewNode))
  if (as !== undefined) {
    yield* requirePermission(as, "check", path)
    if (node.state !== "live" || node.locked_by) {
      const details = { node: path, state: node.locked_by?.state ?? node.state, locked_by: node.locked_by?.path }
      return yield* refuse(409, "shwarm_closed", `${node.locked_by?.path ?? path} has ended.`, details)
    }
  }
  const command = node.check?.runs?.command
  const number = wanted ?? node.review?.number
  if (command === undefined) {
    return yield* refuse(400, "bad_request", `${path} has no done test to run.`, {}, "See: shwarm check --help")
  }
  if (number === undefined) return yield* refuse(400, "bad_request", `Nothing is in review on ${path}.`)

  const { json: submission } = yield* Effect.flatMap(
    shwarm.getSubmission(path, number, { format: "json" }),
    shaped(Submission)
  )
  if (post !== undefined && post !== submission.id) {
    return yield* refuse(400, "bad_request", `${post} is not submission #${number}.`, {}, `Name it as ${path}/s/<n>.`)
  }
  const refusal = as === undefined ? undefined : objection(handleOf(as), node, submission)
  if (refusal) return yield* refusal
  // Text that has no canonical form matches no hash.
  const hash = yield* Effect.orElseSucceed(
    Effect.try(() => submissionHash(submission)),
    () => undefined
  )
  if (hash !== submission.hash.toLowerCase()) {
    const message = `The text and links of submission #${number} do not match its hash, so nothing was run.`
    return yield* refuse(422, "hash_mismatch", message, { expected: submission.hash })
  }
  const { id, by, text, links } = submission
  return { name: `submission #${number}`, post: id, by, text, links: links ?? [], command, hash } satisfies Subject
})

/** A claim on the status API, with a command of the user's own, since that server holds none. */
export const claimToRun = Effect.fnUntraced(function* (
  path: string,
  post: string,
  command: string,
  as: string | undefined
) {
  const shwarm = yield* Shwarm
  let { json: page } = yield* Effect.flatMap(requireStatusApi(path, "claims"), shaped(StatusNode))
  if (as !== undefined) yield* requirePermission(as, "post", path)
  const pins = page.status?.claims?.find((claim) => claim.post === post)?.pins
  const cursors = new Set<string>()
  while (!page.posts.some(({ id }) => id === post) && page.next && !cursors.has(page.next)) {
    cursors.add(page.next)
    page = (yield* Effect.flatMap(shwarm.getNode(path, { format: "json", before: page.next }), shaped(StatusNode))).json
  }
  const claim = page.posts.find(({ id }) => id === post)
  if (!claim?.claim) {
    return yield* refuse(
      400,
      "bad_request",
      `${post} is not a claim on ${path}.`,
      {},
      `See its claims: shwarm read ${path}`
    )
  }
  const links = pins ?? claim.links ?? []
  if (links.length === 0) return yield* refuse(400, "bad_request", `Claim ${post} links nothing to run a command on.`)
  return { name: `claim ${post}`, post, by: claim.author, text: claim.text ?? "", links, command } satisfies Subject
})
