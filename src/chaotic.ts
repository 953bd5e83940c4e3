export { type Engine, type EngineOptions, openEngine } from "./engine/Engine.js"
export type { Comment } from "./schemas/chaotic/comments.js"
export type { InputOf, OperationName, OutputOf } from "./schemas/chaotic/contract.js"
export {
  Conflict,
  Forbidden,
  Invalid,
  NotConfigured,
  NotFound,
  Refused,
  type TrackerError,
  Unauthenticated,
  Unavailable
} from "./schemas/chaotic/errors.js"
export type { Event, EventScope, EventTarget } from "./schemas/chaotic/events.js"
export type { Page } from "./schemas/chaotic/fields.js"
export type { Issue, IssueDetail } from "./schemas/chaotic/issues.js"
export type { CallOptions, LocalSession, Session } from "./schemas/chaotic/session.js"
export type { StoreLocation } from "./schemas/chaotic/storeLocation.js"
export { layerEmbedded, layerMemory, trackerOver } from "./services/chaotic/embedded.js"
export { events, eventsAfter } from "./services/chaotic/events.js"
export { type NextOptions, waitForNext } from "./services/chaotic/next.js"
export { layerRemote, type RemoteOptions } from "./services/chaotic/remote.js"
export { call, Tracker } from "./services/chaotic/Tracker.js"
export { type WatchOptions, watch } from "./services/chaotic/watch.js"
export { layerHttp } from "./services/Http.js"
