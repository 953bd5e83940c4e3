import * as Predicate from "effect/Predicate"

/** A successful answer. */
export interface Reply {
  readonly status: number
  /** By lower-case name. */
  readonly headers: Readonly<Record<string, string>>
  readonly text: string
  /** The whole body, if it is JSON. */
  readonly json: unknown
}

export const fieldOf = ({ json }: Pick<Reply, "json">, name: string): unknown =>
  Predicate.hasProperty(json, name) ? json[name] : undefined

/** A field to show. A write that landed is never reported as failed because its answer lacks one. */
export const shownField = (reply: Pick<Reply, "json">, name: string) => String(fieldOf(reply, name) ?? "")
