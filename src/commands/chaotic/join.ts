import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import { Refused } from "../../schemas/chaotic/errors.js"
import { shownUrl } from "../../schemas/chaotic/wire.js"
import { dim, type View } from "../../schemas/view.js"
import { openInBrowser } from "../../services/Browser.js"
import { bindFolder, type Choice } from "../../services/chaotic/settings/bindings.js"
import { locateFolder } from "../../services/chaotic/settings/folder.js"
import { mergeObject } from "../../services/chaotic/settings/jsonFile.js"
import { selectTracker } from "../../services/chaotic/settings/selection.js"
import { readServerConfig, saveServerChoice } from "../../services/chaotic/settings/serverConfig.js"
import { note } from "../../services/Output.js"

/** The server to log in to: the one that was named, or else the configured one, if the user configured it. */
export const serverToJoin = Effect.fnUntraced(function* (named: string | undefined) {
  if (named !== undefined) return named
  const { url, localPath, isUrlFromRepository } = yield* Effect.flatMap(locateFolder, readServerConfig)
  if (!isUrlFromRepository) return url
  return yield* new Refused({
    code: "untrusted_url",
    message: `${localPath} names the server ${shownUrl(url)}, and a repository is not trusted with a login.`,
    hint: "If you trust that server, name it with --url."
  })
})

/** Points this folder at a server. Its URL and credential are saved together, so that neither meets another's. */
export const joinServer = Effect.fnUntraced(function* (url: string, credential: string, choice: Choice) {
  const before = yield* selectTracker()
  const config = yield* readServerConfig(before.folder)
  const kind = credential.startsWith("ck_") ? "api_key" : "token"
  yield* mergeObject(config.profile.path, { api_url: url, api_key: undefined, token: undefined, [kind]: credential })
  yield* saveServerChoice(before.folder, config, choice)
  if (before.binding.store) yield* bindFolder(before.binding, undefined)

  const now = yield* selectTracker()
  const isInUse = now.kind === "server" && now.config.url === url
  const isShadowed = isInUse && (now.config.apiKey ?? now.config.token) !== credential
  return {
    api_url: shownUrl(url),
    left_store: isInUse ? (before.binding.store ?? (before.kind === "local" ? before.store : undefined)) : undefined,
    overridden_because: isShadowed
      ? "the environment or a .chaotic file holds another credential"
      : isInUse
        ? undefined
        : now.reason
  }
})

export const joinedRemarks = ({
  left_store,
  overridden_because: why
}: {
  left_store?: string
  overridden_because?: string
}): View => [
  why && `Commands here do not use what was just set up, because ${why}.`,
  left_store && [
    `This folder's issues are still in ${left_store}. To copy them to the server:`,
    `  CHAOTIC_STORE='${left_store.replaceAll("'", "'\\''")}' chaotic export > issues.jsonl`,
    "  chaotic import issues.jsonl"
  ]
]

export const logInThroughBrowser = Effect.fnUntraced(function* (named: string | undefined) {
  const url = yield* serverToJoin(named)
  const { startBrowserLogin } = yield* Effect.promise(() => import("../../services/chaotic/browserLogin.js"))
  const login = yield* startBrowserLogin(url)
  yield* note(["Log in at:", login.url, dim("Waiting for the browser.")])
  yield* openInBrowser(login.url)
  const { key, ...choice } = yield* login.grant

  const { openServer } = yield* Effect.promise(() => import("../../services/chaotic/openServer.js"))
  const { call } = yield* openServer(url, { credential: Redacted.make(key), ...choice })
  const user = yield* call("accounts.me", {})
  const team = choice.team === undefined ? null : yield* call("teams.get", {})
  const project = choice.project === undefined ? null : yield* call("projects.get", {})
  return { ...(yield* joinServer(url, key, { team: team?.id, project: project?.id })), user, team, project }
})
