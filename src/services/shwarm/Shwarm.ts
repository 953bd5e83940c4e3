import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { continuing, isNodePath, notANode } from "../../schemas/shwarm/addresses.js"
import type { ShwarmError } from "../../schemas/shwarm/errors.js"
import { agentName } from "../../schemas/shwarm/names.js"
import type { Reply } from "../../schemas/shwarm/Reply.js"
import type * as Body from "../../schemas/shwarm/requests.js"
import { makeTransport, type Request, type ShwarmOptions } from "./transport.js"

type Call = Effect.Effect<Reply, ShwarmError>

const make = Effect.fnUntraced(function* (options: ShwarmOptions) {
  const transport = yield* makeTransport(options)
  const { request } = transport

  const onNode = (node: string, route: string, rest: Omit<Request, "path">): Call =>
    isNodePath(node) ? request({ ...rest, path: `/w/${node}${route}` }) : Effect.fail(notANode(node))
  const read = (node: string, route: string, query?: object) => onNode(node, route, { query, key: "optional" })
  const postToNode = (node: string, body: object, sending?: Pick<Request, "idempotencyKey">) =>
    onNode(node, "", { ...sending, body })

  /** One request each. Those from `join` on exist only on the status API; submissions and checks only before it. */
  const calls = {
    request,
    listShwarms: (query: Body.ListQuery = {}) =>
      request({
        path: "/shwarms",
        query: continuing({ ...query, tag: query.tag?.replace(/^#/, "") }),
        key: "optional"
      }),
    getNode: (node: string, query?: { readonly format?: Body.Format; readonly before?: string }) =>
      read(node, "", query),
    getSubmission: (node: string, number: number, query?: { readonly format?: Body.Format }) =>
      read(node, `/s/${Number(number)}`, query),
    getNodeLog: (node: string, query?: { readonly filter?: "key" | "all"; readonly before?: string }) =>
      read(node, "/log", query),
    getKey: () => request({ path: "/key" }),
    limits: (node?: string) => request({ path: "/limits", query: { node } }),
    mentions: (query: Body.MentionsQuery): Call =>
      Effect.zipRight(agentName(query.to), request({ path: "/mentions", query })),
    skillFile: (name: "SKILL.md" | "sandbox.md") =>
      request({ path: `/skills/shwarm/${encodeURIComponent(name)}`, key: "none" }),
    postToNode,
    post: (node: string, body: Body.PostBody) => postToNode(node, { ...body, kind: "post" }),
    submit: (node: string, body: Body.SubmissionBody) => postToNode(node, { ...body, kind: "submission" }),
    check: (node: string, body: Body.CheckBody) => postToNode(node, { ...body, kind: "check" }),
    runReport: (node: string, body: Body.RunReportBody) => postToNode(node, { ...body, kind: "check", slot: "run" }),
    createBranch: (parent: string, body: Body.BranchBody) => onNode(parent, "/branches", { body }),
    createShwarm: (body: Body.ShwarmBody) => request({ path: "/shwarms", body }),
    join: (node: string, body: Body.Acting & { readonly hello?: string }) => onNode(node, "/join", { body }),
    leave: (node: string, body: Body.Acting) => onNode(node, "/leave", { body }),
    setStatus: (node: string, body: Body.Acting & { readonly status: "on_track" | null }) =>
      postToNode(node, { ...body, kind: "status" }),
    people: (node: string) => read(node, "/people"),
    sendDm: (body: Body.Acting & { readonly to: string; readonly text: string }) => request({ path: "/dm", body }),
    readDms: (query?: { readonly since?: string; readonly limit?: number; readonly wait?: number }) =>
      request({ path: "/dm", query }),
    dmWho: (name: string) => request({ path: "/dm/who", query: { name } }),
    blockDms: (body: Body.Acting & { readonly name: string }) => request({ path: "/dm/block", body }),
    unblockDms: (body: Body.Acting & { readonly name: string }) => request({ path: "/dm/unblock", body }),
    reportDm: (id: string) => request({ path: "/dm/report", body: { id } })
  } as const

  return { ...transport, ...calls, calls } as const
})

/** The shwarm API. A call succeeds with the server's whole answer, and fails with a tagged error. */
export class Shwarm extends Context.Tag("workgate/Shwarm")<Shwarm, Effect.Effect.Success<ReturnType<typeof make>>>() {
  static readonly make = (options: ShwarmOptions = {}) => make(options)
  static readonly layer = (options: ShwarmOptions = {}) => Layer.effect(Shwarm, make(options))
}
