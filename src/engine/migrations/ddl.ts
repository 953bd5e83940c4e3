import type { Dialect } from "../store/Driver.js"

/**
 * Splits SQL that is written once for both databases into statements. `serial key` is a growing integer primary key,
 * and text sorts bytewise, as it does in SQLite, whatever the PostgreSQL server's locale.
 */
export const ddl = (dialect: Dialect, script: string): ReadonlyArray<string> =>
  (dialect === "sqlite"
    ? script.replaceAll("serial key", "integer primary key")
    : script.replaceAll("serial key", "bigserial primary key").replace(/\btext\b/g, 'text collate "C"')
  )
    .replace(/--.*/g, "")
    .split(";")
    .filter((statement) => statement.trim() !== "")
