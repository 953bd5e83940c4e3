import * as fs from "node:fs"
import Database from "better-sqlite3"

export const makePrivateFile = (path: string) => fs.closeSync(fs.openSync(path, "a", 0o600))

/** Reads a SQLite file through a connection of its own, which works while another holds the write lock. */
export const reading = <A>(path: string, use: (database: Database.Database) => A) => {
  const database = new Database(path, { readonly: true, fileMustExist: true })
  try {
    return use(database)
  } finally {
    database.close()
  }
}

/** Copies one state of the database to a private file, or leaves no file. */
export const copyInto = (database: Database.Database, path: string) => {
  try {
    makePrivateFile(path)
    database.prepare("vacuum into ?").run(path)
  } catch (error) {
    fs.rmSync(path, { force: true })
    throw error
  }
}
