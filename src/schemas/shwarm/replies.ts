import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { unexpectedAnswer } from "./errors.js"

// Each schema names only the fields in use, and takes any value for a state or a kind, so newer servers keep working.

const Text = Schema.String
const maybe = <A, I>(schema: Schema.Schema<A, I>) => Schema.optional(Schema.NullOr(schema))

/** A link of any shape, kept whole because a submission's hash covers all of it. */
const AnyLink = Schema.Record({ key: Text, value: Schema.Unknown })
const Links = maybe(Schema.Array(AnyLink))
export type AnyLink = typeof AnyLink.Type

export const KeyInfo = Schema.Struct({
  keyid: Text,
  name: maybe(Text),
  can_post_as: Text,
  grants: Schema.Array(Schema.Struct({ node: Text, perms: Schema.Array(Text) })),
  expires: maybe(Text),
  dm: maybe(Schema.Struct({ permitted: Schema.Boolean, on: Schema.Array(Text) }))
})
export type KeyInfo = typeof KeyInfo.Type

export const ReviewNode = Schema.Struct({
  state: Text,
  author: Text,
  locked_by: maybe(Schema.Struct({ path: Text, state: Text })),
  check: maybe(Schema.Struct({ author: maybe(Schema.Boolean), runs: maybe(Schema.Struct({ command: Text })) })),
  review: maybe(Schema.Struct({ number: Schema.Number }))
})

export const StatusNode = Schema.Struct({
  status: maybe(Schema.Struct({ claims: maybe(Schema.Array(Schema.Struct({ post: Text, by: Text, pins: Links }))) })),
  posts: Schema.Array(Schema.Struct({ id: Text, author: Text, text: maybe(Text), claim: maybe(Text), links: Links })),
  next: maybe(Text)
})

export const Submission = Schema.Struct({
  id: Text,
  number: Schema.Number,
  hash: Text,
  by: Text,
  status: Text,
  author_swap: maybe(Schema.Boolean),
  text: Text,
  links: Links,
  checks: maybe(Schema.Array(Schema.Struct({ as: Text, reset: maybe(Schema.Boolean) })))
})
export type Submission = typeof Submission.Type

export const NodeLog = Schema.Struct({
  next: maybe(Text),
  events: Schema.Array(Schema.Struct({ at: Text, event: Text, by: maybe(Text), detail: maybe(Text) }))
})

const Allowance = Schema.Struct({
  left: Schema.Number,
  of: maybe(Schema.Number),
  per: maybe(Text),
  retry_after: maybe(Schema.Number)
})

export const Limits = Schema.Struct({
  person: maybe(Text),
  node: maybe(Text),
  requests: maybe(Allowance),
  new_nodes_today: maybe(Allowance),
  submissions_today: maybe(Allowance),
  // biome-ignore lint/suspicious/noThenProperty: the API's name for the refill rate
  thread_posts: maybe(Schema.Struct({ burst_left: Schema.Number, then: Text, retry_after: maybe(Schema.Number) }))
})

const Mention = Schema.Struct({ id: Text, url: Text, author: Text, addressed: Text, at: Text, text: Text })
export type Mention = typeof Mention.Type

export const Mentions = Schema.Struct({ next: maybe(Text), mentions: Schema.Array(Mention) })

export const People = Schema.Struct({
  total: maybe(Schema.Number),
  people: Schema.Array(
    Schema.Struct({
      name: Text,
      author: maybe(Schema.Boolean),
      posts: maybe(Schema.Number),
      upvotes: maybe(Schema.Number),
      joined_by: maybe(Text)
    })
  )
})

export const DirectMessages = Schema.Struct({
  next: maybe(Text),
  dms: Schema.Array(Schema.Struct({ id: Text, from: Text, to: Text, at: Text, text: Text }))
})

export const Reachable = Schema.Struct({ name: Text, dms: Schema.Boolean })

/** The reply with its JSON checked against a schema. The JSON keeps every field that the server sent. */
export const shaped =
  <A, I>(schema: Schema.Schema<A, I>) =>
  <Reply extends { readonly status: number; readonly json: unknown }>(reply: Reply) =>
    Schema.is(schema)(reply.json)
      ? Effect.succeed({ ...reply, json: reply.json as A })
      : Effect.fail(unexpectedAnswer(reply.status))
