import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import { NotConfigured, Unavailable } from "../../schemas/chaotic/errors.js"
import { uuid } from "../../schemas/uuid.js"
import type { Dialect } from "../store/Driver.js"
import type { Store } from "../store/Store.js"

export interface Migration {
  readonly statements: (dialect: Dialect) => Promise<ReadonlyArray<string>>
  /**
   * Older releases can still use the store after any but a `breaking` one. `indexes` put no data at risk, and a store
   * that lacks them is only slower.
   */
  readonly kind: "indexes" | "additive" | "breaking"
}

/** A store's format version is the number of these that it has had. A released one never changes. */
export const migrations: ReadonlyArray<Migration> = [
  { kind: "breaking", statements: async (dialect) => (await import("./001/index.js")).statements(dialect) },
  { kind: "indexes", statements: async (dialect) => (await import("./002.js")).statements(dialect) }
]

const onlyIndexes = (pending: ReadonlyArray<Migration>) => pending.every(({ kind }) => kind === "indexes")

interface Format {
  readonly version: number
  /** The oldest format version whose release can still use this store. */
  readonly oldest_reader: number
}

const readFormat = Effect.fnUntraced(function* ({ driver }: Store, known: number) {
  const tables = yield* driver.tableNames
  if (tables.length === 0) return { version: 0, oldest_reader: 0 }
  const [format] = tables.some(({ name }) => name === "workgate_format")
    ? yield* driver.sql<Format>`select version, oldest_reader from workgate_format`
    : []
  if (format === undefined) {
    const message = `${driver.location} holds other data and is not a workgate store. It was left untouched.`
    return yield* new Unavailable({ code: "not_a_store", message, hint: "Name a new file or an empty database." })
  }
  if (format.oldest_reader > known) {
    const message = `${driver.location} has format ${format.version}, and this release reads up to ${known}. It was left untouched.`
    return yield* new Unavailable({ code: "store_too_new", message, hint: "Upgrade workgate." })
  }
  return format
})

/** Brings a store up to date in one transaction, which takes a backup first unless it only makes indexes. */
export const migrate = Effect.fnUntraced(function* (
  store: Store,
  options: { readonly create: boolean },
  all: ReadonlyArray<Migration> = migrations
) {
  const { sql, dialect, location } = store.driver
  const found = yield* store.patiently(readFormat(store, all.length))
  if (found.version >= all.length) return

  if (found.version === 0 && !options.create) {
    return yield* new NotConfigured({ code: "no_store", message: `${location} is empty.`, hint: "Run: chaotic init" })
  }
  if (found.version === 0) yield* store.patiently(store.driver.prepareNew)

  const upgrade = store.write(
    Effect.gen(function* () {
      // Another process may have got here first.
      let { version, oldest_reader } = yield* readFormat(store, all.length)
      if (version === 0) {
        yield* sql`create table workgate_format (version integer not null, oldest_reader integer not null)`
        yield* sql`insert into workgate_format values (0, 0)`
      } else if (!onlyIndexes(all.slice(version))) {
        const day = new Date(yield* Clock.currentTimeMillis).toISOString().slice(0, 10)
        yield* store.driver.backUp(`backup-v${version}-${day}-${uuid().slice(0, 8)}`)
      }
      for (const migration of all.slice(version)) {
        for (const statement of yield* Effect.promise(() => migration.statements(dialect))) yield* sql.unsafe(statement)
        version++
        if (migration.kind === "breaking") oldest_reader = version
      }
      yield* sql`update workgate_format set version = ${version}, oldest_reader = ${oldest_reader}`
    })
  )
  // A store that is read-only or short of space stays as usable as it was, and is tried again when it is next opened.
  yield* onlyIndexes(all.slice(found.version)) ? Effect.ignore(upgrade) : upgrade
})
