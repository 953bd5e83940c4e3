import * as Effect from "effect/Effect"
import { FileError } from "./usage.js"

/** A file system call, whose failure says what could not be done to which path. */
export const attempt = <A>(verb: string, path: string, action: () => A) =>
  Effect.try({
    try: action,
    catch: (cause) =>
      new FileError({
        path,
        message: `Cannot ${verb} ${path}: ${cause instanceof Error ? cause.message.replace(/, \w+ '.*$/s, "") : cause}.`,
        hint: "Check the path, its permissions and the free space on its disk."
      })
  })
