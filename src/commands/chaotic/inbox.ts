import type { InboxEntry } from "../../schemas/chaotic/inbox.js"
import { bold, table } from "../../schemas/view.js"
import { call } from "../../services/chaotic/Tracker.js"
import { command } from "../kernel/Command.js"
import { Arg, Flag } from "../kernel/Param.js"
import { done, limitFlag, listing, skipFlag, when } from "./shared.js"
import { commands } from "./tree.js"

const entry = Arg.text("entry_id", "The entry's id, as inbox prints it")

const list = command({
  summary: "List your mentions, assignments and the gates that wait on you, newest first",
  example: "chaotic inbox list --unread",
  params: { unread: Flag.boolean("--unread", "Only what you have not read"), limit: limitFlag(50), skip: skipFlag },
  run: (input) => call("inbox.list", input),
  ...listing<InboxEntry>("Nothing in your inbox.", (entries) =>
    table(entries, {
      NEW: ({ read_at }) => read_at === null && bold("*"),
      WHEN: ({ created_at }) => when(created_at),
      "WHAT~": ({ title, body }) => (body ? `${title}: ${body}` : title),
      ID: ({ id }) => id
    })
  )
})

const markRead = command({
  summary: "Mark an entry as read",
  example: "chaotic inbox mark-read ENTRY_ID",
  params: { entry },
  run: (input) => call("inbox.markRead", input),
  text: ({ title }) => done("Marked", `as read: ${title}`)
})

const markAllRead = command({
  summary: "Mark every entry as read",
  example: "chaotic inbox mark-all-read",
  run: () => call("inbox.markAllRead", {}),
  text: ({ marked_count }) => done("Marked", `${marked_count} as read`)
})

const archive = command({
  summary: "Take an entry out of your inbox",
  example: "chaotic inbox archive ENTRY_ID",
  params: { entry },
  run: (input) => call("inbox.archive", input),
  text: ({ title }) => done("Archived", title)
})

export const inbox = commands({
  summary: "See what waits on you",
  children: { list, "mark-read": markRead, "mark-all-read": markAllRead, archive },
  fallback: list
})
