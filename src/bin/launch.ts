import * as fs from "node:fs"
import { homedir } from "node:os"
import { dirname, join } from "node:path"
import { Script } from "node:vm"

// Loads a program's bundle with V8's code cache, which saves compiling it on every run. The cache only ever saves
// time: when it is missing, damaged or not the user's own, the bundle is compiled as usual.

/** Set by the build: the bundle's file name and a hash of its content. */
declare const BUNDLE: { readonly file: string; readonly hash: string }

interface Cache {
  /** The kinds of run whose functions the code holds. */
  readonly trainedOn: ReadonlyArray<string>
  readonly code: Buffer
}

const argv = process.argv.slice(2)
const [noun = "", verb = ""] = argv.filter((word) => /^[a-z][a-z-]{0,20}$/.test(word))
const cacheRoot = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "workgate")
const cachePath = join(cacheRoot, `${BUNDLE.hash}-${process.version}-${process.arch}`, `${noun || "_"}.cache`)
const maxKindsOfRun = 200
const staleAfterMillis = 14 * 86_400_000

// V8 does not check its cache and crashes on a damaged one. The file holds the code twice, because comparing two
// copies is far quicker than loading a module that can hash one.
const readCache = (): Cache | undefined => {
  try {
    const descriptor = fs.openSync(cachePath, "r")
    const { uid, mode } = fs.fstatSync(descriptor)
    const bytes = fs.readFileSync(descriptor)
    fs.closeSync(descriptor)
    if (process.getuid && (uid !== process.getuid() || (mode & 0o022) !== 0)) return undefined
    const size = bytes.readUInt32LE(bytes.length - 4)
    const code = bytes.subarray(0, size)
    if (!code.equals(bytes.subarray(size, 2 * size))) return undefined
    return { code, trainedOn: bytes.toString("utf8", 2 * size, bytes.length - 4).split("\n") }
  } catch {
    return undefined
  }
}

const writeCache = ({ code, trainedOn }: Cache) => {
  const draft = `${cachePath}.${process.pid}`
  try {
    const isNewBuild = fs.mkdirSync(dirname(cachePath), { recursive: true, mode: 0o700 }) !== undefined
    for (const build of isNewBuild ? fs.readdirSync(cacheRoot).map((name) => join(cacheRoot, name)) : []) {
      if (Date.now() - fs.statSync(build).mtimeMs > staleAfterMillis) fs.rmSync(build, { recursive: true })
    }
    const size = Buffer.alloc(4)
    size.writeUInt32LE(code.length)
    fs.writeFileSync(draft, Buffer.concat([code, code, Buffer.from(trainedOn.join("\n")), size]), { mode: 0o600 })
    fs.renameSync(draft, cachePath)
  } catch {
    fs.rm(draft, { force: true }, () => {})
  }
}

const bundlePath = join(__dirname, BUNDLE.file)
const cache = readCache()
const script = new Script(fs.readFileSync(bundlePath, "latin1"), { filename: bundlePath, cachedData: cache?.code })
const required = new Set<string>()
const bundle = { exports: {} as { main: (argv: ReadonlyArray<string>) => Promise<number> } }
const recordingRequire = (id: string) => {
  required.add(id)
  return require(id)
}
script.runInThisContext()(bundle, Object.assign(recordingRequire, { resolve: require.resolve }), bundlePath, __dirname)

bundle.exports.main(argv).then((exitCode) => {
  // V8 caches only the functions that have run, so each new kind of run adds its own. Which modules were required
  // tells an embedded run from a remote one.
  const kind = [verb, exitCode, argv.includes("--json"), argv.includes("--help"), ...required].join(" ")
  const trainedOn = cache && !script.cachedDataRejected ? cache.trainedOn : []
  if (exitCode !== 2 && !trainedOn.includes(kind) && trainedOn.length < maxKindsOfRun) {
    writeCache({ code: script.createCachedData(), trainedOn: [...trainedOn, kind] })
  }
  process.exit(exitCode)
})
