import { join } from "node:path"
import * as Effect from "effect/Effect"
import { defaultApiUrl } from "../../../schemas/chaotic/wire.js"
import { Files } from "../../Files.js"
import { Host } from "../../Host.js"
import type { Choice } from "./bindings.js"
import type { Folder } from "./folder.js"
import { type JsonObject, mergeObject, readObject, textAt } from "./jsonFile.js"
import { activeProfile } from "./profiles.js"

// The original's config files: a profile in the chaotic home, and a `.chaotic` in the repository.

const findLocalFile = Effect.fnUntraced(function* (folder: Folder) {
  const files = yield* Files
  const { home } = yield* Host
  for (const candidate of folder.upwards) {
    const path = join(candidate, ".chaotic")
    if ((yield* files.stat(path))?.isFile()) return path
    if (candidate === home) break
  }
  return undefined
})

export const readServerConfig = Effect.fnUntraced(function* (folder: Folder) {
  const { env } = yield* Host
  const profile = yield* activeProfile
  const localPath = yield* findLocalFile(folder)
  const global = yield* readObject(profile.path)
  const local = localPath === undefined ? {} : yield* readObject(localPath)
  const fromEnv: JsonObject = { api_url: env.CHAOTIC_API_URL, token: env.CHAOTIC_TOKEN, api_key: env.CHAOTIC_API_KEY }

  const first = (key: string, layers = [fromEnv, local, global]) =>
    layers.map((layer) => textAt(layer, key)).find(Boolean)
  const url = first("api_url") ?? defaultApiUrl
  const isUrlFromRepository = url !== (first("api_url", [fromEnv, global]) ?? defaultApiUrl)
  // Anyone can write a repository's file, so a server that it names gets only the credentials beside it.
  const credentialLayers = isUrlFromRepository ? [local] : undefined
  const namesServer = (layer: JsonObject) => ["api_url", "token", "api_key"].some((key) => textAt(layer, key))

  return {
    profile,
    localPath,
    url,
    isUrlFromRepository,
    /** The file that makes this a server's folder or home, if one does. */
    namedBy: namesServer(local) ? localPath : namesServer(global) ? profile.path : undefined,
    apiKey: first("api_key", credentialLayers)?.trim(),
    token: first("token", credentialLayers)?.trim(),
    team: first("current_team"),
    project: first("current_project")
  }
})

export type ServerConfig = Effect.Effect.Success<ReturnType<typeof readServerConfig>>

/** Into the repository's file; where that cannot be written, into the profile. */
export const saveServerChoice = Effect.fnUntraced(function* (
  folder: Folder,
  config: ServerConfig,
  { team, project }: Choice
) {
  const files = yield* Files
  const changes = { current_team: team, current_project: project }
  const path = config.localPath ?? join(folder.worktree ?? (yield* Host).cwd, ".chaotic")
  // A repository could aim a link at any file of the user's.
  const isLink = config.localPath !== undefined && (yield* files.realPath(path)) !== path
  const saveGlobally = mergeObject(config.profile.path, changes)
  if (isLink || (yield* files.stat(path))?.isDirectory()) return yield* saveGlobally
  if (team !== undefined || config.localPath)
    yield* Effect.catchTag(mergeObject(path, changes), "FileError", () => saveGlobally)
  // What is cleared must not show through from the profile.
  const global = yield* readObject(config.profile.path)
  if (project === undefined && textAt(global, "current_project")) {
    yield* mergeObject(config.profile.path, { current_project: undefined })
  }
})
