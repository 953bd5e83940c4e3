import { join } from "node:path"
import * as Effect from "effect/Effect"
import { Host } from "../../Host.js"
import { chaoticHome, type Folder } from "./folder.js"
import { type JsonObject, mergeObject, readObject, textAt } from "./jsonFile.js"

// What the chaotic home knows of local stores. None of it is kept in a repository, which is not trusted.

export interface Choice {
  readonly team?: string
  readonly project?: string
}

const inData = (...parts: ReadonlyArray<string>) => Effect.map(chaoticHome, (home) => join(home, "data", ...parts))

export const defaultStorePath = inData("workgate.db")

/** A file for each folder, so that commands in different folders never write the same one. */
const bindingPath = (folder: string) => inData("folders", folder.replace(":", ""), "binding.json")

/** The folder that `init` binds: the repository, which all its worktrees share, or else the working directory. */
export const bindableFolder = (folder: Folder) => Effect.map(Host, ({ cwd }) => folder.repository ?? cwd)

export const readBinding = Effect.fnUntraced(function* (folder: string) {
  const path = yield* bindingPath(folder)
  const saved = yield* readObject(path)
  const choices = (saved.choices ?? {}) as Readonly<Record<string, JsonObject | undefined>>
  return {
    folder,
    path,
    store: textAt(saved, "store"),
    exists: Object.keys(saved).length > 0,
    choices,
    /** A folder keeps a team and project for each store, since `CHAOTIC_STORE` can point it at another. */
    choiceIn: (store: string): Choice => ({
      team: textAt(choices[store], "team"),
      project: textAt(choices[store], "project")
    })
  }
})

export type Binding = Effect.Effect.Success<ReturnType<typeof readBinding>>

/** The repository's binding; outside git, that of the nearest folder that has one. It may be empty. */
export const nearestBinding = Effect.fnUntraced(function* (folder: Folder) {
  for (const candidate of folder.repository ? [] : folder.upwards) {
    const binding = yield* readBinding(candidate)
    if (binding.exists) return binding
  }
  return yield* readBinding(yield* bindableFolder(folder))
})

export const saveChoice = (binding: Binding, store: string, choice: Choice) =>
  mergeObject(binding.path, { choices: { ...binding.choices, [store]: choice } })

/** Without a store, unbinds the folder. Its choices are kept, in case it is bound again. */
export const bindFolder = (binding: Binding, store: string | undefined) => mergeObject(binding.path, { store })

const storeKeysPath = inData("store-keys.json")

export const savedStoreKey = (store: string) =>
  Effect.map(Effect.flatMap(storeKeysPath, readObject), (keys) => textAt(keys, store))

export const saveStoreKey = (store: string, key: string | undefined) =>
  Effect.flatMap(storeKeysPath, (path) => mergeObject(path, { [store]: key }))

export const agentKeyPath = (name: string) => inData("agent-keys", name)
