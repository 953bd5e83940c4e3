import * as Schema from "effect/Schema"
import { isOverTextLimit, maxListItems, overTextLimit } from "../limits.js"

// The building blocks of the contract. No message here repeats the value, which may be a secret or 5 MB long.

const textWhere = (fault: (text: string) => string | undefined) =>
  Schema.String.pipe(Schema.filter((text) => (text.includes("\0") ? "must not contain a NUL character" : fault(text))))

/** Any text up to the size limit. */
export const Text = textWhere((text) => (isOverTextLimit(text) ? overTextLimit : undefined))

/** Text that says something, such as a comment. */
export const Message = Text.pipe(Schema.filter((text) => /\S/.test(text) || "must not be blank"))

export const shortText = (maxCharacters: number) =>
  textWhere((text) => {
    if (!/\S/.test(text)) return "must not be blank"
    // It would be stored as another character, and so slip past the checks that a name is free.
    if (/\p{Cs}/u.test(text)) return "must not contain half of a surrogate pair"
    const isTooLong = text.length > 2 * maxCharacters || [...text].length > maxCharacters
    return isTooLong ? `must have at most ${maxCharacters} characters` : undefined
  })

/** How a caller points at something: by its id, or by any name that it answers to. */
export const Ref = shortText(500)

export const Name = shortText(255)

export const matching = (pattern: RegExp, expected: string) =>
  textWhere((text) => (pattern.test(text) ? undefined : `must be ${expected}`))

export const Key = Schema.suspend(() => matching(/^[A-Z0-9]{2,10}$/, "2 to 10 capital letters or digits"))

export const whole = (min: number, max = 2 ** 31 - 1) =>
  Schema.Number.pipe(
    Schema.filter(
      (n) => (Number.isInteger(n) && n >= min && n <= max) || `must be a whole number from ${min} to ${max}`,
      {
        jsonSchema: { type: "integer", minimum: min, maximum: max }
      }
    )
  )

/** The form of every stored time: UTC with six fraction digits, so that text order is time order. */
export const timestamp = (millis: number) => new Date(millis).toISOString().replace("Z", "000Z")

/** A UTC time on a day that every month has. An import reads millions, and these need no calendar. */
const plainTime = /^(\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d)(?:\.(\d{1,6}))?Z$/

/** An ISO 8601 date or time in the stored form. No zone means UTC, and no time means midnight. */
export const normalTime = (text: string): string | undefined => {
  const plain = plainTime.exec(text)
  if (plain) return `${plain[1]}.${(plain[2] ?? "").padEnd(6, "0")}Z`
  const [, day, time = "00:00", fraction = "", zone = "Z"] =
    /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d)?)(?:\.(\d{1,9}))?(Z|[+-]\d\d:?\d\d)?)?$/i.exec(text) ?? []
  const millis = Date.parse(`${day}T${time}${zone}`)
  // `Date` rolls 31 February over into March.
  if (Number.isNaN(millis) || !timestamp(Date.parse(`${day}`)).startsWith(`${day}`)) return undefined
  const stored = timestamp(millis).replace(/\d{6}Z$/, `${fraction.padEnd(6, "0").slice(0, 6)}Z`)
  return /^\d{4}-/.test(stored) ? stored : undefined
}

export const Time = Schema.suspend(() =>
  Schema.transform(
    textWhere((text) => (normalTime(text) ? undefined : "must be a date or time such as 2027-03-01T09:00:00Z")),
    Schema.String,
    { decode: (text) => normalTime(text) ?? text, encode: (text) => text }
  )
)

export const optional = Schema.optional

/** Absent leaves the field alone; null clears it. */
export const clearable = <S extends Schema.Schema.Any>(schema: S) => Schema.optional(Schema.NullOr(schema))

export const listOf = <S extends Schema.Schema.Any>(schema: S, most = maxListItems) =>
  Schema.Array(schema).pipe(
    Schema.filter(({ length }) => length <= most || `must have at most ${most} items`, {
      jsonSchema: { maxItems: most }
    })
  )

export const several = <S extends Schema.Schema.Any>(schema: S) => Schema.optional(listOf(schema))

/** Without a limit, a list is whole. */
export const paging = () => ({ skip: optional(whole(0)), limit: optional(whole(0)) })

/** Fields of a reply as the caller last read them. An edit that carries some is refused if any has changed since. */
export const expecting = () => ({
  expected: optional(
    Schema.Record({
      key: Schema.String,
      value: Schema.NullOr(Schema.Union(Schema.String, Schema.Number, Schema.Boolean))
    })
  )
})
export type Expected = ReturnType<typeof expecting>["expected"]["from"]["Type"]

export const rechecking = () => ({
  /**
   * Refuse a close, or the caller's last step of one that waits, with `checks_passed_earlier` if the work may have
   * changed since a check passed.
   */
  recheck: optional(Schema.Boolean)
})

// Replies. They are checked but never rewritten, so keys and values from a newer server pass through.

export const NullableString = Schema.NullOr(Schema.String)
export const NullableNumber = Schema.NullOr(Schema.Number)

/** An enum in a reply, which a newer server may have extended. */
export const oneOf = <Known extends string>(): Schema.Schema<Known | (string & {})> => Schema.String

export interface Page<A> {
  readonly items: ReadonlyArray<A>
  /** Whether the list stopped at its limit with more to come. */
  readonly more: boolean
}

export const pageOf = <A, I>(item: Schema.Schema<A, I>): Schema.Schema<Page<A>, Page<I>> =>
  Schema.Struct({ items: Schema.Array(item), more: Schema.Boolean })

/** Cuts a whole list down to the page that was asked for. */
export const paged = <A>(
  all: ReadonlyArray<A>,
  { skip = 0, limit = all.length }: { skip?: number; limit?: number }
) => ({
  items: all.slice(skip, skip + limit),
  more: all.length > skip + limit
})
