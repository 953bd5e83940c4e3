import * as Either from "effect/Either"
import { type NotFound, notFound, Refused } from "./errors.js"
import type { Member } from "./teams.js"

// How a name that a user types is matched to one thing. The engine and the adapter for the original's server share it.

/** Normalising a run of combining marks takes quadratic time, so it is broken up as in Unicode's stream-safe format. */
const streamSafe = (text: string) => (/[\u0300-\uffff]{30}/.test(text) ? text.replace(/\p{M}{30}/gu, "$&\u034f") : text)

/** Ignores letter case and the way that accents are encoded, in any script. */
export const fold = (text: string) => streamSafe(text.toUpperCase().toLowerCase().replaceAll("ς", "σ")).normalize("NFC")

export interface Named {
  readonly id: string
  readonly name: string
}

export type Step<A> = (candidate: A, ref: string) => boolean

export const byId: Step<{ readonly id: string }> = ({ id }, ref) => id === ref
export const byIdPrefix: Step<{ readonly id: string }> = ({ id }, ref) => ref !== "" && id.startsWith(ref)
export const byExactName: Step<Named> = ({ name }, ref) => name === ref
export const byName: Step<Named> = ({ name }, ref) => fold(name) === fold(ref)
const byKey: Step<{ readonly key: string }> = ({ key }, ref) => fold(key) === fold(ref)

/** The first step with a match decides, and it must have just one. */
export const picker =
  <Base extends Named>(kind: string, steps: ReadonlyArray<Step<Base>>, hint: string) =>
  <A extends Base>(candidates: ReadonlyArray<A>, ref: string): Either.Either<A, NotFound | Refused> => {
    for (const step of steps) {
      const [match, ...others] = candidates.filter((candidate) => step(candidate, ref.trim()))
      if (match === undefined) continue
      if (others.length === 0) return Either.right(match)
      const choices = [match, ...others].slice(0, 10).map(({ id, name }) => `${name} (${id})`)
      const message = `"${ref}" matches ${others.length + 1} of the ${kind}s: ${choices.join(", ")}.`
      return Either.left(new Refused({ code: "ambiguous", message, hint: "Use the id." }))
    }
    return Either.left(notFound(kind, ref, hint))
  }

type Keyed = Named & { readonly key: string }

export const pickTeam = picker<Keyed>("team", [byId, byName, byKey, byIdPrefix], "See: chaotic team list")
export const pickProject = picker<Keyed>("project", [byId, byKey, byName, byIdPrefix], "See: chaotic project list")
export const pickLabel = picker("label", [byId, byExactName, byName, byIdPrefix], "See: chaotic label list")
export const pickAgent = picker("agent", [byId, byExactName, byIdPrefix], "See: chaotic agent list")
export const pickTemplate = picker("template", [byId, byExactName, byName], "See: chaotic template list")
export const pickKey = picker("API key", [byId, byIdPrefix], "See: chaotic auth keys list")

/** For putting a label on an issue, where a word such as "bad" must not be taken for the start of an id. */
export const pickLabelByName = picker("label", [byId, byExactName, byName], "Make it with: chaotic label create <name>")

const byUser: ReadonlyArray<Step<Named & { readonly email?: string | null }>> = [
  byId,
  (user, ref) => (ref.length >= 4 && byIdPrefix(user, ref)) || byName(user, ref) || fold(user.email ?? "") === fold(ref)
]

export const pickAssignee = picker("person or agent", byUser, "See: chaotic team members, chaotic agent list")

export const userOf = (member: Member) => ({
  id: member.user_id,
  name: member.user_name ?? "",
  email: member.user_email
})

export const pickMember = (members: ReadonlyArray<Member>, ref: string) => {
  const users = members.map((member) => ({ ...userOf(member), member }))
  return Either.map(picker("member", byUser, "See: chaotic team members")(users, ref), ({ member }) => member)
}

export const pickDocument = <A extends { readonly id: string; readonly identifier?: string; readonly title: string }>(
  documents: ReadonlyArray<A>,
  ref: string
) => {
  const named = documents.map((it) => ({ id: it.id, key: it.identifier ?? it.id, name: it.title, it }))
  // A short word, such as "1" for D-1, must not be taken for the start of some other id.
  const byLongIdPrefix: Step<Keyed> = (document, ref) => ref.length >= 4 && byIdPrefix(document, ref)
  const pick = picker<Keyed>("document", [byId, byKey, byName, byLongIdPrefix], "See: chaotic doc list --all")
  return Either.map(pick(named, ref), ({ it }) => it)
}

export const isIssueIdentifier = (text: string) => /^[a-z0-9][a-z0-9-]{0,30}-\d{1,15}$/i.test(text)

export const isUuid = (text: string) => /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/.test(text)

export const issueNotFound = (ref: string) =>
  notFound(
    "issue",
    ref,
    isIssueIdentifier(ref) || isUuid(ref) ? "See: chaotic issue list" : "An issue is named like APP-12."
  )

/** Up to four initials, or the first four letters of a single word, numbered until it is free. */
export const suggestKey = (name: string, taken: ReadonlyArray<{ readonly key: string }> = []) => {
  const words =
    name
      .normalize("NFKD")
      .replace(/\p{M}/gu, "")
      .toUpperCase()
      .match(/[A-Z0-9]+/g) ?? []
  const letters = (words.length > 1 ? words.map((word) => word[0]).join("") : (words[0] ?? "")).slice(0, 4)
  const base = letters.length < 2 ? "PROJ" : letters
  let key = base
  for (let n = 2; taken.some((other) => other.key === key); n++) key = `${base}${n}`
  return key
}
