import { mkdirSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { initialised } from "./chaotic.js"

export const jsonLines = (...records: ReadonlyArray<unknown>) =>
  records.map((record) => `${JSON.stringify(record)}\n`).join("")

/** A workspace with the project APP, and ways to write a file there and import it. */
export const importing = async (workspace?) => {
  const space = workspace ?? (await initialised())
  const write = (name: string, content: string | Uint8Array) => {
    mkdirSync(dirname(join(space.cwd, name)), { recursive: true })
    writeFileSync(join(space.cwd, name), content)
    return name
  }
  return {
    ...space,
    write,
    /** The report, or the error. */
    load: async (content: string | Uint8Array, ...flags: ReadonlyArray<string>) =>
      (await space.run(["import", write("input", content), "--json", ...flags])).json,
    show: (issue: string) => space.json(["issue", "show", issue]),
    titles: async (words = "issue list") => (await space.json(words)).map(({ title }) => title).sort()
  }
}

export const codes = (remarks) => remarks.map(({ code }) => code)

export const linksOf = ({ relations }) =>
  relations.map((relation) => `${relation.relation_type} ${relation.related_issue_title}`).sort()
