import { useEffect, useState } from "preact/hooks"
import type { OutputOf } from "../../schemas/chaotic/contract.js"
import { call } from "./call.js"
import { refresh } from "./queries.js"

export type Connection = "connecting" | "live" | "lost"

/** Settings, links and edits of comments are not in the log, so a quiet poll also ends in a refresh. */
const pollMillis = 5000
/** However busy the agents are, the page reads no more often than this. */
const restMillis = 200
const retryMillis = 1000
/** A browser has about six connections for a server, so a hidden tab holds none open. */
const hiddenRestMillis = 20_000
/** A connection that died without closing, as in a laptop's sleep, is given up after this. */
const deadlineMillis = 3 * pollMillis

/** Ends early when the tab is shown or hidden. */
const rest = (millis: number) =>
  new Promise((resume) => {
    const signal = AbortSignal.timeout(millis)
    document.addEventListener("visibilitychange", resume, { signal })
    signal.addEventListener("abort", resume)
  })

const follow = async (team: string, stopped: AbortSignal, report: (connection: Connection) => void) => {
  let place: Pick<OutputOf<"events.open">, "scope" | "cursor"> | undefined
  const step = async () => {
    const options = { signal: AbortSignal.timeout(deadlineMillis) }
    if (place === undefined) return call("events.open", { kind: "team", name: team }, options)
    const { scope, cursor } = place
    const next = await call("events.next", { scope, cursor, wait_ms: document.hidden ? 0 : pollMillis }, options)
    // The page shows the present, so it skips to the end of a backlog and need not read it.
    return next.more ? call("events.open", { kind: "team", name: team }, options) : { scope, cursor: next.cursor }
  }

  for (let isFirst = true; ; isFirst = false) {
    place = await step().catch(() => undefined)
    if (stopped.aborted) return
    report(place ? "live" : "lost")
    if (!isFirst) await Promise.race([refresh(), rest(deadlineMillis)])
    await rest(document.hidden ? hiddenRestMillis : place ? restMillis : retryMillis)
  }
}

/** Follows the team's log. What is read after this stops saying "connecting" can miss no change. */
export const useLive = (team: string) => {
  const [connection, setConnection] = useState<Connection>("connecting")
  useEffect(() => {
    const stop = new AbortController()
    follow(team, stop.signal, setConnection)
    return () => stop.abort()
  }, [team])
  return connection
}
