import { readdirSync, readFileSync } from "node:fs"
import { extname, join } from "node:path"
import { gzipSync } from "node:zlib"
import * as Effect from "effect/Effect"
import { Unavailable } from "../../schemas/chaotic/errors.js"

const types: Readonly<Record<string, string>> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".svg": "image/svg+xml",
  ".txt": "text/plain; charset=utf-8"
}

const readAll = () => {
  // The build puts the folder beside the command's bundle.
  const folder = join(__dirname, "web")
  return new Map(
    readdirSync(folder).map((name) => {
      const bytes = readFileSync(join(folder, name))
      return [name, { bytes, gzipped: gzipSync(bytes), type: types[extname(name)] }]
    })
  )
}

let files: ReturnType<typeof readAll> | undefined

/** The built app, by file name. It is read whole on first use, so no request ever names a path on the disk. */
export const builtFiles = Effect.try({
  try: () => {
    files ??= readAll()
    return files
  },
  catch: () =>
    new Unavailable({
      code: "no_web_app",
      message: "The web app is missing from this installation.",
      hint: "Reinstall workgate, or in a checkout run: npm run build"
    })
})
