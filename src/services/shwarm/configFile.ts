import { isDeepStrictEqual } from "node:util"
import * as Either from "effect/Either"
import * as Predicate from "effect/Predicate"
import { parse, TomlError } from "smol-toml"
import { UsageError } from "../../schemas/usage.js"

const profileKeys = ["server", "keyid", "as", "secret_file"] as const

export type Profile = { readonly [Key in (typeof profileKeys)[number]]?: string }

const unusable = (path: string, problem: string, hint = "Correct it, or move it away and log in again.") =>
  new UsageError({ code: "config", message: `${path}: ${problem}.`, hint })

const tableIn = (value: unknown) => (Predicate.isRecord(value) ? value : {})

/** Reads `config.toml`. Settings that this version does not know are left alone, whatever their type. */
export const parseConfig = (path: string, text: string) =>
  Either.map(
    Either.try({
      try: () => parse(text),
      // The parser's own message quotes the file, where someone may have put a secret.
      catch: (cause) => unusable(path, `line ${cause instanceof TomlError ? cause.line : 1} is not valid TOML`)
    }),
    (document) => {
      const setting = (table: Record<string, unknown>, key: string) => {
        const value = table[key]
        return value === undefined || typeof value === "string"
          ? Either.right(value)
          : Either.left(unusable(path, `${key} must be text in quotes`))
      }
      const tableOf = (name: string) => tableIn(tableIn(document.profile)[name])
      return {
        document,
        tableOf,
        defaultProfile: setting(document, "default_profile"),
        profile: (name: string): Either.Either<Profile, UsageError> =>
          Either.all(Object.fromEntries(profileKeys.map((key) => [key, setting(tableOf(name), key)])))
      }
    }
  )

const isHeader = (line: string) => /^\s*\[/.test(line)

/** Sets or removes keys among one table's lines, keeping a comment that follows a value. */
const editLines = (lines: ReadonlyArray<string>, changes: Readonly<Record<string, string | undefined>>) =>
  Object.entries(changes).reduce((edited, [key, value]) => {
    const assignment = new RegExp(`^\\s*["']?${key}["']?\\s*=\\s*("(\\\\.|[^"\\\\])*"|'[^']*')`)
    const written = `${key} = ${JSON.stringify(value)}`
    const at = edited.findIndex((line) => assignment.test(line))
    if (value === undefined) return edited.filter((_, index) => index !== at)
    if (at !== -1) return edited.map((line, index) => (index === at ? line.replace(assignment, () => written) : line))
    return edited.toSpliced(edited.findLastIndex((line) => !/^\s*(#|$)/.test(line)) + 1, 0, written)
  }, lines)

const defined = (table: object) => Object.fromEntries(Object.entries(table).filter(([, value]) => value !== undefined))

/**
 * The file with one profile changed, and made the default by the first login. It edits lines, so that comments and
 * layout stay, and parses the result to be sure that it says what was meant.
 */
export const withProfile = (path: string, text: string, name: string, changes: Profile) =>
  Either.gen(function* () {
    const before = yield* parseConfig(path, text)
    const profiles = tableIn(before.document.profile)
    const newline = text.includes("\r\n") ? "\r\n" : "\n"
    const header = new RegExp(`^\\s*\\[\\s*profile\\s*\\.\\s*["']?${name}["']?\\s*\\]`)
    const own = text.trim() === "" ? [] : text.trimEnd().split(/\r?\n/)
    const lines = own.some((line) => header.test(line)) ? own : [...own, "", `[profile.${name}]`]
    const [firstTable, start] = [lines.findIndex(isHeader), lines.findIndex((line) => header.test(line))]
    const next = lines.findIndex((line, index) => index > start && isHeader(line))
    const end = next === -1 ? lines.length : next
    // A login never takes the place of a profile that is the default by its name.
    const takesDefault = changes.keyid !== undefined && (name === "default" || !("default" in profiles))
    const defaultProfile = (yield* before.defaultProfile) ?? (takesDefault ? name : undefined)
    const edited = [
      ...editLines(lines.slice(0, firstTable), { default_profile: defaultProfile }),
      ...lines.slice(firstTable, start),
      ...editLines(lines.slice(start, end), changes),
      ...lines.slice(end),
      ""
    ].join(newline)
    const meant = defined({
      ...before.document,
      default_profile: defaultProfile,
      profile: { ...profiles, [name]: defined({ ...before.tableOf(name), ...changes }) }
    })
    const after = parseConfig(path, edited)
    if (Either.isRight(after) && isDeepStrictEqual(structuredClone(after.right.document), structuredClone(meant)))
      return edited
    return yield* Either.left(
      unusable(
        path,
        "the profile cannot be changed as it is written",
        `Put it under [profile.${name}], a setting a line.`
      )
    )
  })
