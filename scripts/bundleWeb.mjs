// Builds the web app into dist/web: a page, and the script, styles and icon that it names by their content's hash.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { basename, extname } from "node:path"
import { build } from "esbuild"

const folder = "dist/web"

/** The libraries in the bundle are not installed with the package, so their licences must travel with it. */
const licencesOf = ({ inputs }) =>
  [...new Set(Object.keys(inputs).flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []))]
    .map((root) => {
      const { name, license } = JSON.parse(readFileSync(`${root}/package.json`, "utf8"))
      const texts = readdirSync(root).filter((file) => /^licen[sc]e/i.test(file))
      return [`# ${name} (${license})`, ...texts.map((file) => readFileSync(`${root}/${file}`, "utf8"))].join("\n\n")
    })
    .join("\n\n")

export const bundleWeb = async () => {
  const { outputFiles, metafile } = await build({
    entryPoints: ["src/web/main.tsx", "src/web/styles/index.css", "src/web/icon.svg"],
    outdir: folder,
    entryNames: "app-[hash]",
    loader: { ".svg": "copy" },
    bundle: true,
    minify: true,
    format: "esm",
    target: ["chrome123", "firefox120", "safari17.5"],
    write: false,
    metafile: true,
    legalComments: "none",
    logLevel: "warning"
  })
  const files = new Map(outputFiles.map(({ path, contents }) => [basename(path), contents]))
  const nameOf = (extension) => [...files.keys()].find((name) => extname(name) === extension)
  const page = readFileSync("src/web/index.html", "utf8").replace(/app(\.\w+)(?=")/g, (_, extension) =>
    nameOf(extension)
  )
  files.set("index.html", page).set("licenses.txt", licencesOf(metafile))

  mkdirSync(folder, { recursive: true })
  for (const name of readdirSync(folder)) if (!files.has(name)) rmSync(`${folder}/${name}`)
  for (const [name, contents] of files) writeFileSync(`${folder}/${name}`, contents)
}
