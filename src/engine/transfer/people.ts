import * as Effect from "effect/Effect"
import { fold } from "../../schemas/chaotic/names.js"
import type { Db } from "../Tx.js"
import type { Person } from "../teams/people.js"
import { insertAll, type Row } from "./bulk.js"
import { derivedId } from "./merge.js"

// A file names people as `Name <address>`, a name or an address. One who is not in the team gets a stand-in: a user
// who can neither log in nor keep the real person from signing up, since the address is changed to end in `.invalid`.

const noAddress = "nobody@imported"
const standInSuffix = /\.[0-9a-f]{12}\.invalid$/

/** Every local store's owner has this address, so alone it identifies nobody. */
const localOwner = "owner@localhost"

export const handleOf = ({ name, email }: Pick<Person, "name" | "email">) => {
  const address = email.replace(standInSuffix, "")
  return address === noAddress ? name : `${name} <${address}>`
}

const parseHandle = (handle: string) => {
  const [, name = handle, email = /^[^\s@<>]+@[^\s@<>]+$/.test(handle) ? handle : undefined] =
    /^(.+) <([^<>]+)>$/s.exec(handle) ?? []
  return { name, email }
}

export const makePeople = Effect.fnUntraced(function* (db: Db, teamId: string) {
  const known = yield* db.sql<Person & { is_active: number }>`
    select u.id, u.name, u.email, u.is_active from members m join users u on m.user_id in (u.id, u.parent_user_id)
    where m.team_id = ${teamId} and coalesce(u.agent_team_id, m.team_id) = m.team_id`
  const ids = new Map<string, string>()
  const unsaved: Array<Row> = []
  const standInId = (handle: string) => {
    const { name, email = noAddress } = parseHandle(handle)
    return derivedId(teamId, name, email)
  }

  const find = (handle: string) => {
    const { name, email } = parseHandle(handle)
    const isNamesake = (user: Person) => fold(user.name) === fold(name)
    const [match, another] = known.filter((user) =>
      email === undefined
        ? user.is_active === 1 && isNamesake(user)
        : fold(user.email) === fold(email) && (email !== localOwner || isNamesake(user))
    )
    if (match && !another) return match.id
    const id = standInId(handle)
    const address = `${email ?? noAddress}.${id.slice(-12)}.invalid`
    unsaved.push({ id, name, email: address, is_active: 0, created_at: db.now, updated_at: db.now })
    return id
  }

  const idOf = (handle: string) => {
    const id = ids.get(handle) ?? find(handle)
    ids.set(handle, id)
    return id
  }

  return {
    /** `save` must run before a row with this id is written. */
    idOf,
    /** Whether the user is that person, or stood in for them before they joined. */
    is: (userId: string | null, handle: string) => userId === standInId(handle) || userId === idOf(handle),
    save: Effect.suspend(() => insertAll(db, "users", unsaved.splice(0), "on conflict do nothing"))
  }
})
