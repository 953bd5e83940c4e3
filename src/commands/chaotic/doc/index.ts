import { commands } from "../tree.js"
import { comment, commentDelete, commentEdit } from "./comments.js"
import { history, list, open, show } from "./read.js"
import { create, link, remove, unlink, update } from "./write.js"

export const doc = commands({
  summary: "Write and read documents",
  children: {
    list,
    show,
    create,
    update,
    history,
    link,
    unlink,
    comment,
    "comment-edit": commentEdit,
    "comment-delete": commentDelete,
    open,
    delete: remove
  },
  aliases: { get: "show", read: "show" }
})
