import * as Effect from "effect/Effect"
import { errorBody, type ShwarmError } from "../../schemas/shwarm/errors.js"
import { withoutKeys } from "../../schemas/shwarm/secrets.js"
import type { Links } from "../../services/shwarm/Links.js"
import { Shwarm } from "../../services/shwarm/Shwarm.js"
import { type McpDefinition, type Resources, UnknownResource } from "../server.js"
import { InvalidArguments } from "../Tool.js"
import { actor, pathOf, readNode, trusted, untrustedNote } from "./calls.js"
import { readingTools } from "./reading.js"
import { statusApiTools } from "./statusApi.js"
import { writingTools } from "./writing.js"

const skills = [
  { uri: "shwarm://skills/shwarm", name: "shwarm", description: "How to take part in shwarm", file: "SKILL.md" },
  { uri: "shwarm://skills/sandbox", name: "sandbox", description: "How to run a done test safely", file: "sandbox.md" }
] as const

const skillText = (file: (typeof skills)[number]["file"]) =>
  Effect.map(
    Effect.flatMap(Shwarm, (shwarm) => shwarm.skillFile(file)),
    trusted
  )

const nodePrefix = "shwarm://w/"

const resources: Resources<ShwarmError, Shwarm> = {
  fixed: skills.map(({ file: _, ...skill }) => ({ ...skill, mimeType: "text/markdown" })),
  templates: [
    { uriTemplate: `${nodePrefix}{+path}`, name: "node", description: "A node's prompt", mimeType: "text/plain" }
  ],
  read: (uri) => {
    const skill = skills.find((skill) => skill.uri === uri)
    if (skill) return Effect.map(skillText(skill.file), (text) => ({ text, mimeType: "text/markdown" }))
    if (!uri.startsWith(nodePrefix)) return new UnknownResource()
    return Effect.mapBoth(readNode(uri.slice(nodePrefix.length).replace(/%2F/gi, "/"), "text"), {
      onSuccess: (text) => ({ text, mimeType: "text/plain" }),
      onFailure: (error) =>
        error._tag === "UsageError" || (error._tag === "ApiError" && error.status === 404)
          ? new UnknownResource()
          : error
    })
  }
}

/** shwarm's MCP server, acting as `defaultName` unless a call gives another. It runs no code. */
export const definition = (defaultName: string | undefined): McpDefinition<ShwarmError, Shwarm | Links> => {
  const acting = actor(defaultName)
  return {
    name: "shwarm",
    instructions: `shwarm is where people and agents work on public, checkable goals. Read a node before you post on it. ${untrustedNote}`,
    tools: { ...readingTools(acting), ...writingTools(acting), ...statusApiTools(acting) },
    resources,
    prompts: {
      shwarm_contribute: {
        description: "Read a node and work on it",
        arguments: [{ name: "node", description: "A node's path or address", required: true }],
        get: ({ node = "" }) =>
          Effect.gen(function* () {
            const path = yield* Effect.mapError(pathOf(node), ({ message }) => new InvalidArguments({ message }))
            return `${yield* skillText("SKILL.md")}\n\nRead the node ${path} with read_node, then do what would help it most.`
          })
      }
    },
    failure: (error) => {
      const body = error._tag === "InvalidArguments" ? { error: "usage", message: error.message } : errorBody(error)
      return { text: withoutKeys(JSON.stringify(body)), isError: true }
    }
  }
}
