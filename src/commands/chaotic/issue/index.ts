import { commands } from "../tree.js"
import { comment, commentDelete, commentEdit } from "./comments.js"
import { create } from "./create.js"
import { assign, deescalate, escalate, remove, update } from "./edit.js"
import { list, mine, ready, search } from "./find.js"
import { next, release } from "./next.js"
import { claim, close, duplicate, move, wontfix } from "./progress.js"
import { block, relations, unblock } from "./relations.js"
import { history, open, show, subIssues } from "./show.js"

export const issue = commands({
  summary: "Find, create, claim and close issues",
  children: {
    ready,
    next,
    list,
    mine,
    search,
    show,
    create,
    update,
    claim,
    release,
    close,
    wontfix,
    move,
    assign,
    escalate,
    deescalate,
    comment,
    "comment-edit": commentEdit,
    "comment-delete": commentDelete,
    block,
    unblock,
    relations,
    why: async () => (await import("./insight.js")).why,
    tree: async () => (await import("./insight.js")).tree,
    duplicate,
    "sub-issues": subIssues,
    rituals: async () => (await import("../ritual/standing.js")).issueRituals,
    history,
    open,
    delete: remove
  },
  aliases: { view: "show", get: "show", start: "claim", complete: "close", cancel: "wontfix" }
})
