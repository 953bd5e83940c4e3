import * as Effect from "effect/Effect"
import type { User } from "../../schemas/chaotic/accounts.js"
import { Refused } from "../../schemas/chaotic/errors.js"
import { uuid } from "../../schemas/uuid.js"
import { insert } from "../rows.js"
import type { Db } from "../Tx.js"

/** What the owner that `init` makes has for an address. Nobody can log in with it. */
export const localOwnersEmail = "owner@localhost"

export const requireFreeEmail = Effect.fnUntraced(function* ({ sql }: Db, email: string) {
  if ((yield* sql`select 1 from users where email = ${email}`).length > 0) {
    const hint =
      "If the account is not yours, ask the server's operator to free the address. Else run: chaotic auth login"
    return yield* new Refused({ code: "already_exists", message: "That e-mail address is already registered.", hint })
  }
})

export const findUser = ({ sql }: Db, id: string) =>
  Effect.map(
    sql<Omit<User, "is_active" | "is_agent"> & { is_active: number; is_agent: number }>`
      select u.id, u.email, u.name, u.avatar_url, u.is_active, u.is_agent, p.name as parent_user_name, u.created_at, u.updated_at
      from users u left join users p on p.id = u.parent_user_id where u.id = ${id}`,
    (rows) => rows.map((row): User => ({ ...row, is_active: row.is_active === 1, is_agent: row.is_agent === 1 }))
  )

const addUser = (db: Db, id: string, user: Readonly<Record<string, string | boolean | null | undefined>>) =>
  Effect.as(insert(db, "users", { id, ...user, created_at: db.now, updated_at: db.now }), id)

/** The first person in a store is its owner: the one whom local commands act for. */
export const addPerson = Effect.fnUntraced(function* (
  db: Db,
  person: { readonly email: string; readonly name: string; readonly password_hash?: string }
) {
  const id = yield* addUser(db, uuid(), person)
  yield* db.sql`insert into settings (name, value) values ('owner_id', ${id}) on conflict do nothing`
  return id
})

export const addAgent = (
  db: Db,
  agent: {
    readonly name: string
    readonly parent_user_id: string
    readonly agent_team_id?: string
    readonly agent_project_id?: string
    readonly agent_handle?: string
    readonly avatar_url?: string | null
  }
) => {
  const id = uuid()
  return addUser(db, id, { ...agent, is_agent: true, email: `agent-${id}@agent.local` })
}
