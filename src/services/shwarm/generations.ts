import * as Effect from "effect/Effect"
import { continuing } from "../../schemas/shwarm/addresses.js"
import type { ShwarmError } from "../../schemas/shwarm/errors.js"
import { fieldOf, type Reply } from "../../schemas/shwarm/Reply.js"
import type { BranchBody, ListQuery, ShwarmBody } from "../../schemas/shwarm/requests.js"
import { UsageError } from "../../schemas/usage.js"
import { Shwarm } from "./Shwarm.js"

// The review API and the status API that replaced it share one version number. Only their answers tell them apart.

const unavailable = (message: string, hint?: string) => new UsageError({ code: "not_on_this_server", message, hint })

const needsStatusApi = (feature: string) =>
  unavailable(`This server has no ${feature}: it reviews work by submissions and checks.`, "See: shwarm submit --help")

const isStatusApi = (node: Reply) => Array.isArray(fieldOf(node, "pass_records"))

const probe = (path: string) => Effect.flatMap(Shwarm, (shwarm) => shwarm.getNode(path, { format: "json" }))

const replacements = {
  submissions: (path: string) =>
    `Join (shwarm join ${path}), then claim a pass: shwarm post ${path} <text> --claim passed --link <url>`,
  checks: (path: string) =>
    `Reply to the claim (shwarm post ${path} <text> --reply-to <post id>), or post one of your own with --claim blocked.`,
  "run reports": (path: string) =>
    `Run your own command on a claim's links: shwarm run ${path} --claim <post id> --command <command>`
}

/** Succeeds with the node. Nothing is converted, since a claim cannot be edited and moves its person's backing. */
export const requireReviewApi = (path: string, feature: keyof typeof replacements) =>
  Effect.filterOrFail(
    probe(path),
    (node) => !isStatusApi(node),
    () => unavailable(`On this server, claims and replies have replaced ${feature}.`, replacements[feature](path))
  )

/** Succeeds with the node. The review API would take `<node>/join` or `<node>/people` for a branch. */
export const requireStatusApi = (path: string, feature: string) =>
  Effect.filterOrFail(probe(path), isStatusApi, () => needsStatusApi(feature))

type Call = (shwarm: Shwarm["Type"]) => Effect.Effect<Reply, ShwarmError>

export const onStatusApi = (path: string, feature: string, call: Call) =>
  Effect.zipRight(requireStatusApi(path, feature), Effect.flatMap(Shwarm, call))

const listsBySort = Effect.flatMap(Shwarm, (shwarm) =>
  Effect.map(shwarm.listShwarms({ format: "json" }), (list) => fieldOf(list, "sort") !== undefined)
)

/** A call about direct messages, with the review API's "no such route" put plainly. */
export const directMessages = (call: Call) =>
  Effect.catchIf(
    Effect.flatMap(Shwarm, call),
    (error) => error._tag === "ApiError" && error.status === 404,
    (error) =>
      Effect.flatMap(listsBySort, (isNewer) => Effect.fail(isNewer ? error : needsStatusApi("direct messages")))
  )

/** Lists shwarms in words that both generations take where there are any, and otherwise checks that this one can. */
export const findShwarms = Effect.fnUntraced(function* (wanted: ListQuery) {
  const query = continuing(wanted)
  const shwarm = yield* Shwarm
  const { tab = "live", sort } = query
  const isLive = tab === "live"
  if (sort === undefined || (isLive && (sort === "hot" || sort === "new"))) {
    if (tab === "passed" && !(yield* listsBySort)) yield* shwarm.warn("This server lists dead ends with what passed.")
    const shared = tab === "passed" ? "closed" : isLive ? (sort ?? "hot") : tab
    return yield* shwarm.listShwarms({ ...query, tab: shared as ListQuery["tab"], sort: undefined })
  }
  if (!(yield* listsBySort)) {
    return yield* unavailable("This server cannot sort that way.", "It sorts only live shwarms, by hot or new.")
  }
  return yield* shwarm.listShwarms({ ...query, tab: tab === "passed" || tab === "closed" ? "passed" : "live" })
})

/** The status API takes a new node's checks and license without a word, and drops them. */
export const droppedFrom = ({ check, license }: BranchBody & Partial<ShwarmBody>, created: Reply) =>
  (check.runs || check.people || license) && fieldOf(created, "license") === undefined
    ? "This server ignored the checks and the license: it has no checks, and all of its content is MIT."
    : undefined
