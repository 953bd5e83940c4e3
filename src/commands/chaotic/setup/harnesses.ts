import * as Either from "effect/Either"
import * as Toml from "smol-toml"
import { type Edit, jsonSettings, markedBlock, splitAtBlock } from "./edits.js"

export interface Connection {
  /** What the harness's shells and our MCP server are given. */
  readonly env: Readonly<Record<string, string>>
  /** The folder of a local store, which a sandbox must let commands write to. */
  readonly storeFolder: string | undefined
  /** The writable folders in the user's own Codex settings, which a project's list would otherwise replace. */
  readonly codexRoots: ReadonlyArray<string>
}

const instructions = markedBlock({ start: "<!-- chaotic:start -->", end: "<!-- chaotic:end -->" }, [
  "## Issue tracking",
  "",
  "This project's work is tracked with `chaotic`. Every command takes `--json` and `--help`.",
  "",
  "- Run `chaotic prime` when you start, and whenever you have lost context.",
  "- If `CHAOTIC_ISSUE` is set, that issue is already yours. Otherwise take one with `chaotic issue next --resume`.",
  '- Leave notes with `chaotic issue comment ID "…"`, and file what else you find with `chaotic issue create "…"`.',
  "- Finish with `chaotic issue close ID`, or give the issue back with `chaotic issue release ID`.",
  "- A refusal names the command to run next. `chaotic issue why ID` lists all that stands in the way."
])

const tomlMarkers = { start: "# chaotic:start", end: "# chaotic:end" }

const isToml = (text: string) => Either.isRight(Either.try(() => Toml.parse(text)))

/** TOML cannot define a table twice, so one that the user already has is left to them. */
const tomlTables =
  (tables: ReadonlyArray<ReadonlyArray<string>>): Edit =>
  (text, remove) =>
    Either.flatMap(splitAtBlock(text, tomlMarkers), ({ before, after }) => {
      const theirs = before + after
      if (!remove && !isToml(theirs)) return Either.left("it is not valid TOML")
      const clashing = remove ? [] : tables.filter((table) => !isToml([theirs, ...table].join("\n")))
      const lines = tables.flatMap((table) => (clashing.includes(table) ? [] : table))
      const leftToYou = clashing.map((table) => table.join(" "))
      return Either.map(markedBlock(tomlMarkers, lines)(text, remove), (edited) => ({ ...edited, leftToYou }))
    })

const assignments = (values: Record<string, unknown>) => Toml.stringify(values).trim().split("\n")

/** Codex gives an MCP server only the variables that are named. */
const forwarded = ["HOME", "STORE", "API_URL", "API_KEY", "TOKEN", "PROFILE", "PROJECT", "WORKER"]

const server = { command: "chaotic", args: ["mcp"] }

/** The files of each harness, from the top of the worktree. */
export const harnesses = {
  claude: ({ env, storeFolder }: Connection) => ({
    ".mcp.json": jsonSettings([{ path: ["mcpServers", "chaotic"], value: { ...server, env } }]),
    ".claude/settings.local.json": jsonSettings([
      ...Object.entries(env).map(([name, value]) => ({ path: ["env", name], value })),
      ...(storeFolder ? [{ path: ["sandbox", "filesystem", "allowWrite"], value: storeFolder, inList: true }] : [])
    ]),
    "CLAUDE.md": instructions
  }),
  codex: ({ env, storeFolder, codexRoots }: Connection) => ({
    ".codex/config.toml": tomlTables([
      [
        "[mcp_servers.chaotic]",
        ...assignments({ ...server, env_vars: forwarded.map((name) => `CHAOTIC_${name}`) }),
        ...assignments(env).map((assignment) => `env.${assignment}`)
      ],
      ["[shell_environment_policy.set]", ...assignments(env)],
      ...(storeFolder
        ? [
            [
              "[sandbox_workspace_write]",
              ...assignments({ writable_roots: [...new Set([...codexRoots, storeFolder])] })
            ]
          ]
        : [])
    ]),
    "AGENTS.md": instructions
  }),
  "agents-md": () => ({ "AGENTS.md": instructions })
} satisfies Record<string, (connection: Connection) => Record<string, Edit>>

export const writableRootsIn = (codexConfig: string): ReadonlyArray<string> => {
  const settings = Either.getOrUndefined(Either.try(() => Toml.parse(codexConfig)))?.sandbox_workspace_write
  const roots = (settings as { readonly writable_roots?: unknown } | undefined)?.writable_roots
  return Array.isArray(roots) ? roots.map(String) : []
}
