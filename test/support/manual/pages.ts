import { readdirSync, readFileSync } from "node:fs"
import { join, resolve } from "node:path"

const repository = resolve(import.meta.dirname, "../../..")

/** Every page that is written by hand. The reference is generated, and its examples are tested with the commands. */
export const pages = [
  "README.md",
  ...readdirSync(join(repository, "docs")).flatMap((file) => (file.endsWith(".md") ? `docs/${file}` : []))
]

/** One a line, but for the lines of a loop. */
const commandsIn = (block: string) =>
  block
    .split(/\n(?!\s|done\b)|\n\n/)
    .map((command) => command.trim())
    .filter((command) => command !== "" && !command.startsWith("#"))

/** A page's examples in order, under their headings: each command of a shell block, and any other block whole. */
export const examplesOn = (page: string) => {
  const parts = readFileSync(join(repository, page), "utf8").matchAll(/^## ([^\n]+)|^```(\w*)\n(.*?)\n```$/gms)
  let heading = ""
  return [...parts].flatMap(([, title, language, block]) => {
    heading = title ?? heading
    if (block === undefined || language === "text") return []
    return (language === "sh" ? commandsIn(block) : [block]).map((text) => ({ heading, language, text }))
  })
}
